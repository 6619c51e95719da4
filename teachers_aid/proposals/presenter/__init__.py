"""The one presenter of a stored plan. The workspace, the admin and the command lay it out."""
