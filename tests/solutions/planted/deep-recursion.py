"""Wrong: recursion overflows in Python."""
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
TURNS = {"S": 0, "R": 1, "L": 3}
seen = set()
lengths = []


def follow(grid, y, x, heading):
    if (y, x, heading) in seen:
        return 0
    seen.add((y, x, heading))
    heading = (heading + TURNS[grid[y][x]]) % 4
    dy, dx = STEPS[heading]
    return 1 + follow(grid, (y + dy) % len(grid), (x + dx) % len(grid[0]), heading)


def solution(grid):
    for y in range(len(grid)):
        for x in range(len(grid[0])):
            lengths.extend(filter(None, [follow(grid, y, x, heading) for heading in range(4)]))
    return sorted(lengths)
