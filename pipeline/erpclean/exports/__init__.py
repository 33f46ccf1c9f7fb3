"""Files for users and for the ERP: findings, cleaned tables and change lists."""
