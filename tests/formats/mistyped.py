WRONG = (None, 7, True, "text", [], [7], {}, {"a": [7]})


def mistyped(data):
    """Copies of a mapping or list, each with a value of another type at one key."""
    keys = data if isinstance(data, dict) else range(len(data))
    for key in keys:
        nested = mistyped(data[key]) if isinstance(data[key], (dict, list)) else ()
        for value in (*WRONG, *nested):
            copy = data.copy()
            copy[key] = value
            yield copy
