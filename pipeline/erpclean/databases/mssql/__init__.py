"""The SQL Server backend."""
