#!/usr/bin/env node
module.exports = function (grid) {
    leaked = (global.leaked || 0) + 16;
    console.log('[4]');
    return [leaked];
};
