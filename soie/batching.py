"""Batches of similar length under a budget of padded tokens."""

from collections.abc import Sequence


def batches_by_length(lengths: Sequence[float], budget: int, max_padding: float = 1.0) -> list[list[int]]:
    """Group indexes, longest first, so that a batch's size times its longest length stays within `budget`.

    No member is padded by more than the share `max_padding` of that length. One that exceeds the budget goes alone.
    """
    batches: list[list[int]] = []
    width = 0.0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batches and (len(batches[-1]) + 1) * width <= budget and lengths[index] >= width * (1 - max_padding):
            batches[-1].append(index)
        else:
            batches.append([index])
            width = lengths[index]
    return batches
