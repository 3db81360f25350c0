"""What people do. Each workflow checks access itself, so no caller can forget to."""
