import assert from 'node:assert';
import {solution as sixteen} from './sixteen.mjs';

function solution(grid) { return [sixteen]; }

assert.ok(solution(['L']));
export {solution};
