"""`python -m zmptrack_ros` is the `zmptrack` command."""

from zmptrack_ros.cli.main import main

main()
