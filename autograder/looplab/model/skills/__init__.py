"""What the simulator can do with no script. `order` tries the skills in turn."""
