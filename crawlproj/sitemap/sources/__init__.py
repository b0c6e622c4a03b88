"""Where answers come from: a folder, the live server, other sites."""
