"""The two ways a run ends early. Each message is one line that names the cause."""


class InputError(Exception):
    """A bad option or configuration file, found before anything was fetched."""


class RunError(Exception):
    """Something that the run needs, such as its state or an output, cannot be used."""
