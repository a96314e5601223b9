def spin():
    total = 0
    for i in range(20000):
        total += i * i
    return total


def solution(storage, requests):
    spin()
    cells = {(y, x): letter for y, row in enumerate(storage) for x, letter in enumerate(row)}
    for request in requests:
        outside, pending = {(-1, -1)}, [(-1, -1)]
        for y, x in pending:
            for near in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
                within = -1 <= near[0] <= len(storage) and -1 <= near[1] <= len(storage[0])
                if within and near not in outside:
                    outside.add(near)
                    pending += [] if near in cells else [near]
        cells = {at: letter for at, letter in cells.items()
                 if letter != request[0] or (len(request) == 1 and at not in outside)}
    return len(cells)
