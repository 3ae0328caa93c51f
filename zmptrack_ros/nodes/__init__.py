"""The ROS 2 nodes: thin shells over the objects that the command line uses."""
