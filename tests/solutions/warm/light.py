STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
TURNS = {"S": 0, "R": 1, "L": 3}


def solution(grid):
    rows, cols = len(grid), len(grid[0])
    seen, lengths = bytearray(4 * rows * cols), []
    for at in range(len(seen)):
        length = 0
        while not seen[at]:
            seen[at] = 1
            length += 1
            y, x = divmod(at // 4, cols)
            heading = (at + TURNS[grid[y][x]]) % 4
            dy, dx = STEPS[heading]
            at = 4 * ((y + dy) % rows * cols + (x + dx) % cols) + heading
        if length:
            lengths.append(length)
    return sorted(lengths)
