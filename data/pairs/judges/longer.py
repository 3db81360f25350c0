"""A judge with a known bias, so that the demo's bias page has one to find."""


def pick(item, _criterion):
    first, second = len(item["output_a"]), len(item["output_b"])
    winner = "tie" if first == second else "a" if first > second else "b"
    return winner, "The longer output wins."
