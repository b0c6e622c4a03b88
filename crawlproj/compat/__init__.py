"""Keeps released names working after their code has moved. The project itself uses none of them."""
