"""A robot: its MJCF, keypoints and designated contacts."""
