"""What the workspace stores."""
