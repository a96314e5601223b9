fn solution(grid: []const []const u8) void {}
