"""Plans and runs checks, assigns finding ids, and applies decisions and repairs."""
