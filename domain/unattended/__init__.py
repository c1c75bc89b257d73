"""What starts work by itself, and keeps an installation going."""
