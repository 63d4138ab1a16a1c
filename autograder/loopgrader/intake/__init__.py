"""From a learning platform's download to `submitted/`."""
