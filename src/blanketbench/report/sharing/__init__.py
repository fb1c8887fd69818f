"""What the shared files may say. docs/sharing.md has the rules."""
