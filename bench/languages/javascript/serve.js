// Serves JavaScript; driver.h has the protocol. The file becomes the body of a function that runs
// again for each case, and the globals that it leaks are deleted.
'use strict';
const fs = require('fs');
const {createRequire, SourceMap} = require('module');
const {Writable} = require('stream');
const util = require('util');
const vm = require('vm');

const {WORK, BESIDE, ORIGINAL} = process.env;
const SOURCE = `${WORK}/solution.cjs`;
const TEXT = fs.readFileSync(SOURCE, 'utf8');
const GLOBALS = new Set([...Object.keys(global), 'console' ]);
const chunk = Buffer.alloc(65536);
let prints = '';

function write(descriptor, text) {
    const bytes = Buffer.from(text);
    for (let done = 0; done < bytes.length;) done += fs.writeSync(descriptor, bytes, done);
}

// A system call for each debug print would cost more than the solution.
function print(text, most = 65536) {
    prints += text;
    if (prints.length > most) write(1, prints), prints = '';
    return true;
}

function readLine() {
    let line = '';
    while (!line.endsWith('\n')) {
        const size = fs.readSync(3, chunk);
        if (!size) process.exit();
        line += chunk.toString('latin1', 0, size);
    }
    return line.trim();
}

function reply(kind, number = 0, text = '') {
    print('', 0);
    write(4, `${kind} ${number} ${text.replace(/\n/g, ' ')}\n`);
    if (kind === 'start' || kind === 'stop') readLine();
}

// A bundle's lines are mapped back to the user's.
function lineOf(error) {
    const [, line = 0, column = 1] =
        String(error?.stack).match(/solution\.cjs:(\d+)(?::(\d+))?/) ?? [];
    if (!line || !fs.existsSync(`${SOURCE}.map`)) return line;
    const map = new SourceMap(JSON.parse(fs.readFileSync(`${SOURCE}.map`, 'utf8')));
    return map.findEntry(line - 1, column - 1).originalLine + 1;
}

// Calls of `solution` go through a guard, so that examples at top level cannot dirty the state.
function compile() {
    const name = TEXT.match(/\$expose\(\(\) => (\w+)/)[1];
    const call = RegExp(String.raw`(?<![\w$.]|function\s*)${name} *\((?![^()]*\)\s*\{)`, 'g');
    const strict = /^(\$expose[^;]*;)\s*['"]use strict/.test(TEXT) ? '"use strict";' : '';
    return vm.compileFunction(
        strict + TEXT.replace(call, `$guard(${name})(`),
        [ '$expose', '$guard', 'require', 'module', 'exports', '__filename', '__dirname' ],
        {filename : SOURCE});
}

function load(body, tellSkipped) {
    for (const name of Object.keys(global))
        if (!GLOBALS.has(name)) delete global[name];
    const loaded = {exports : {}};
    let find, solution, inExample = /stdin|readFileSync\(0/.test(TEXT);
    const skip = () => { inExample = true, tellSkipped(lineOf(new Error())); };
    try {
        body(finder => { find = finder; }, target => solution ? target : skip,
             createRequire(ORIGINAL), loaded, loaded.exports, ORIGINAL, BESIDE);
    } catch (error) {
        // What uses an example's input or result must fail, since there is none.
        if (!inExample || error instanceof ReferenceError || /MODULE_NOT|ENOENT/.test(error?.code))
            throw error;
        tellSkipped(lineOf(error));
    }
    try {
        solution = find();
    } catch (error) {
        solution = loaded.exports.solution ?? loaded.exports.default ?? loaded.exports;
    }
    return solution;
}

function show(value) {
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, show)}]`;
    return [ 'number', 'bigint' ].includes(typeof value) ? String(value) : util.inspect(value);
}

function attempt(kind, work) {
    try {
        return work();
    } catch (error) {
        return reply(kind, lineOf(error), String(error));
    }
}

function serve(body) {
    const skipped = new Set();
    const solution = load(body, line => skipped.add(line));
    for (const line of skipped) reply('skipped', line);
    reply('ready', typeof solution === 'function' ? solution.length : 0);
    for (;; reply('done')) {
        const lists = readLine().split('|').slice(1).map(part => part.split(' ').filter(Boolean));
        attempt('exception', () => {
            const fresh = load(body, () => {});
            reply('start');
            const start = process.hrtime.bigint();
            const value = fresh(...lists);
            reply('stop', process.hrtime.bigint() - start);
            reply('answer', 0, show(value));
        });
    }
}

const sink = Object.assign(new Writable(), {write : text => print(text)});
Object.defineProperty(process, 'stdout', {value : sink});
Object.defineProperty(process, 'stderr', {value : sink});
global.console = new console.Console({stdout : sink, ignoreErrors : false});
reply('started');
const body = attempt('compile', compile);
if (body) attempt('exception', () => serve(body));
process.exit();
