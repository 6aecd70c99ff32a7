BACKENDS: tuple[str, ...]
