"""Keep students' processes from the course, the network and one another. Linux only."""
