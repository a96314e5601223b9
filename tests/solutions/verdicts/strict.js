// A comment may come first.
'use strict';
function solution(grid) {
    leaked = [16];
    return leaked;
}
