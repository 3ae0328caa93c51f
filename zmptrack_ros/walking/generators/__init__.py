"""Pattern generators: a timeline of footsteps in, the centre of mass and the ZMP out."""
