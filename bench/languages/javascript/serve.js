// Serves JavaScript; docs/languages.md has the protocol. The file becomes the body of a function.
// For fresh state that runs again, once the globals that it leaked are deleted. Node 12 must be
// able to parse this.
'use strict';
const fs = require('fs');
const {createRequire, SourceMap} = require('module');
const {Writable} = require('stream');
const util = require('util');
const vm = require('vm');

const {WORK, BESIDE, ORIGINAL} = process.env;
const SOURCE = `${WORK}/solution.cjs`;
const GLOBALS = new Set([...Object.keys(global), 'console' ]);
const MODULES = new Set(Object.keys(require.cache));
const SLOW_NS = 1e6, BUFFERED = 65536;
const chunk = Buffer.alloc(BUFFERED);
let unread = '', prints = '', replies = '';

function write(descriptor, text) {
    const bytes = Buffer.from(text);
    for (let done = 0; done < bytes.length;) done += fs.writeSync(descriptor, bytes, done);
}

function flush() {
    write(1, prints);
    write(4, replies);
    prints = replies = '';
}

// A system call for each debug print would cost more than the solution.
function print(text) {
    prints += text;
    if (prints.length > BUFFERED) flush();
    return true;
}

function reply(kind, number = 0, text = '') {
    replies += `${kind} ${number} ${text.replace(/\n/g, ' ')}\n`;
}

function readLine() {
    let line = '';
    while (!unread.includes('\n')) {
        line += unread;
        const size = fs.readSync(3, chunk);
        if (!size) process.exit();
        unread = chunk.toString('latin1', 0, size);
    }
    const end = unread.indexOf('\n');
    line += unread.slice(0, end);
    unread = unread.slice(end + 1);
    return line;
}

// A bundle's lines are mapped back to the user's.
function lineOf(error) {
    const [, line = 0, column = 1] =
        String(error.stack).match(/solution\.cjs:(\d+)(?::(\d+))?/) || [];
    if (!line || !fs.existsSync(`${SOURCE}.map`)) return line;
    const map = new SourceMap(JSON.parse(fs.readFileSync(`${SOURCE}.map`, 'utf8')));
    return map.findEntry(line - 1, column - 1).originalLine + 1;
}

// Node tells its own errors apart by `code`. A stack overflow has no type of its own.
function replyError(error) {
    if (!util.types.isNativeError(error))
        return reply('exception', 0, `thrown ${util.inspect(error)}`);
    const overflowed =
        error instanceof RangeError && error.message === 'Maximum call stack size exceeded';
    const type = /^(MODULE_NOT_FOUND|E[A-Z]+)$/.test(error.code) ? error.code : error.name;
    reply('exception', lineOf(error), `${type} ${error.message}`);
    if (overflowed) reply('overflow');
}

function load(body) {
    for (const name of Object.keys(global))
        if (!GLOBALS.has(name)) delete global[name];
    for (const name of Object.keys(require.cache))
        if (!MODULES.has(name)) delete require.cache[name];
    const loaded = {exports : {}};
    let found;
    body(solution => { found = solution; }, createRequire(ORIGINAL), loaded, loaded.exports,
         ORIGINAL, BESIDE);
    return found || loaded.exports.solution || loaded.exports.default || loaded.exports;
}

// Any function can be called with one list or two, so its parameters are only a hint.
function replyReady(solution) {
    if (typeof solution !== 'function') return reply('ready', 0);
    reply('ready', 3, String(solution.length));
}

function isList(value) {
    return Array.isArray(value) || ArrayBuffer.isView(value);
}

function show(value) {
    if (isList(value)) return `[${Array.from(value, show)}]`;
    return [ 'number', 'bigint' ].includes(typeof value) ? String(value) : util.inspect(value);
}

function cpuNs() {
    const {user, system} = process.cpuUsage();
    return 1000 * (user + system);
}

function replyCost(wallStart, cpuStart) {
    const wall = Number(process.hrtime.bigint() - wallStart);
    reply('cost', wall, String(cpuNs() - cpuStart));
    if (wall > SLOW_NS) flush();
}

function solve(body, lists) {
    const solution = load(body);
    const cpu = cpuNs(), wall = process.hrtime.bigint();
    const value = solution(...lists);
    replyCost(wall, cpu);
    reply('answer', 0, show(value));
}

function isRight(value, expected) {
    if (!isList(value) || value.length !== expected.length) return value === expected;
    for (let i = 0; i < expected.length; i++)
        if (value[i] !== expected[i]) return false;
    return true;
}

// A profile knows it by name, and that it calls nothing else.
function gridmillEnter(solution, rows, requests) {
    return requests ? solution(rows, requests) : solution(rows);
}

// Under perf, `solution` must not be inlined into its caller, or it would lose its name.
if (process.execArgv.includes('--allow-natives-syntax'))
    new Function('caller', '%NeverOptimizeFunction(caller)')(gridmillEnter);

// Each answer is compared at once, since the next call may reuse its list.
function callOnce(solution, {position, rows, requests, expected}) {
    try {
        const value = gridmillEnter(solution, rows, requests);
        if (isRight(value, expected) || show(value) === show(expected)) return true;
        reply('answer', 0, show(value));
    } catch (error) {
        replyError(error);
    }
    reply('at', position);
    return false;
}

function prepareCall(kept, position) {
    const {rows, requests, expected} = kept[position];
    return {position, rows : rows.slice(), requests : requests && requests.slice(), expected};
}

function callGroup(solution, kept, first, count) {
    const work = new Array(count);
    for (let i = 0; i < count; i++) work[i] = prepareCall(kept, (first + i) % kept.length);
    const cpu = cpuNs(), wall = process.hrtime.bigint();
    for (let i = 0; i < count; i++)
        if (!callOnce(solution, work[i])) return false;
    replyCost(wall, cpu);
    return true;
}

function timeCalls(solution, kept, [ first, calls, group ]) {
    for (let done = 0; done < calls; done += group)
        if (!callGroup(solution, kept, first + done, Math.min(group, calls - done))) return;
}

function attempt(work) {
    try {
        work();
    } catch (error) {
        replyError(error);
    }
    reply('done');
    flush();
}

function serve() {
    const parameters =
        [ 'gridmillExpose', 'require', 'module', 'exports', '__filename', '__dirname' ];
    const kept = [];
    let body, solution;
    attempt(() => {
        body = vm.compileFunction(fs.readFileSync(SOURCE, 'utf8'), parameters, {filename : SOURCE});
        solution = load(body);
        replyReady(solution);
    });
    for (;;) {
        const [[ verb, ...words ], ...lists] =
            readLine().split('|').map(part => part.split(' ').filter(Boolean));
        const numbers = words.map(Number);
        const [rows, requests] = lists;
        if (verb === 'keep')
            kept.push({rows, requests, expected : requests ? numbers[0] : numbers});
        else if (verb === 'solve')
            attempt(() => solve(body, lists));
        else
            attempt(() => timeCalls(solution, kept, numbers));
    }
}

const sink = Object.assign(new Writable(), {write : text => print(text)});
Object.defineProperty(process, 'stdout', {value : sink});
Object.defineProperty(process, 'stderr', {value : sink});
global.console = new console.Console({stdout : sink, ignoreErrors : false});
process.on('exit', flush);
reply('started');
flush();
serve();
