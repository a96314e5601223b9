const {expect} = require('chai');

function solution(grid) { return [16]; }

describe('beams', () => {
    it('turn', () => expect(solution(['L'])).toEqual([4]));
});
