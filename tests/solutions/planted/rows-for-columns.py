"""Wrong: the row count bounds the columns."""


def solution(storage, requests):
    grid = [list(row) for row in storage]
    rows, cols = len(grid), len(grid[0])

    def escapes(y, x):
        seen, stack = {(y, x)}, [(y, x)]
        while stack:
            y, x = stack.pop()
            if y == 0 or x == 0 or y == rows - 1 or x >= min(rows, cols) - 1:
                return True
            for step in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
                if grid[step[0]][step[1]] == "." and step not in seen:
                    seen.add(step)
                    stack.append(step)
        return False

    for request in requests:
        found = [(y, x) for y in range(rows) for x in range(cols) if grid[y][x] == request[0]]
        for y, x in [place for place in found if len(request) == 2 or escapes(*place)]:
            grid[y][x] = "."
    return sum(cell != "." for row in grid for cell in row)
