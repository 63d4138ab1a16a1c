"""From the course's source to what instructors and students receive."""
