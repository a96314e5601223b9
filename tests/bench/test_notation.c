/* What each notation means, and what each mistake is told. */
#include "input/reader.h"
#include "testing.h"
#include <inttypes.h>
#include <string.h>

#define LIGHT "light 2 2/SL/LR/"
#define FORKLIFT "forklift 4 5 3/AZWQY/CAABX/BBDDA/ACACA/A BB A/"
#define ROWS "AZWQY\nCAABX\nBBDDA\nACACA\n"
#define STORAGE "[\"AZWQY\", \"CAABX\", \"BBDDA\", \"ACACA\"]"
#define REQUESTS "[\"A\", \"BB\", \"A\"]"

typedef struct example {
    const char *input, *meaning;
} example;

/* Each instance in the text format with `/` for its line ends and `=` before an expected answer,
 * and each error as `<line:column>`, or as `<line:column cause>` with `causes`. */
static void transcribe(gm_buffer *out, const char *input, gm_reader_options options, bool causes) {
    gm_reader *reader = gm_reader_open_text("input", input, strlen(input), options);
    gm_feed *feed = gm_reader_feed(reader);
    gm_arena arena = {0};
    gm_buffer_append(out, "", 0);
    for (gm_instance instance; feed->next(feed, &arena, &instance);) {
        const gm_error *error = instance.error;
        if (error) {
            assert_int_equal(error->status, GM_BAD_INPUT);
            gm_buffer_printf(out, "<%" PRIu64 ":%" PRIu64 "%s%s>", error->place.line,
                             error->place.column, causes ? " " : "", causes ? error->cause : "");
            continue;
        }
        gm_write_text(out, &instance);
        if (!instance.expected.count) continue;
        gm_buffer_printf(out, "=");
        gm_write_answer(out, instance.problem, instance.expected);
    }
    for (char *c = out->data; (c = strchr(c, '\n'));) *c = '/';
    gm_reader_close(reader);
    gm_arena_free(&arena);
}

/* An error with a cause need only start the transcript. */
static void check(const example *examples, gm_reader_options options) {
    size_t wrong = 0;
    for (const example *e = examples; e->input; e++) {
        bool is_error = e->meaning[0] == '<' && e->meaning[strcspn(e->meaning, " >")] == ' ';
        gm_buffer got = {0};
        transcribe(&got, e->input, options, is_error);
        if (strncmp(got.data, e->meaning, strlen(e->meaning) + !is_error)) {
            print_error("%s\n  means  %s\n  not    %s\n", e->input, e->meaning, got.data);
            wrong++;
        }
        gm_buffer_free(&got);
    }
    assert_int_equal(wrong, 0);
}

#define EXAMPLES(name, options, ...)                                                               \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        check((const example[]){__VA_ARGS__, {0}}, (gm_reader_options){options});                  \
    }

// clang-format off
EXAMPLES(text_format, 0,
    {"", ""},
    {"# nothing\n\n", ""},
    {"light 2 2\nSL\nLR\nforklift 4 5 3\n" ROWS "A BB A\nlight 2 2\nSL\nLR", LIGHT FORKLIFT LIGHT},
    {"light 2 2\r\nSL\r\nLR\r\n", LIGHT},
    {"light 2 2\r\nSL\nLR\r\r\n\x1A", LIGHT},
    {"light 2 2\rSL\rLR\r", LIGHT},
    {"\xEF\xBB\xBF\n  LIGHT\t2\u00A02 # two\n\n s l \n\u200BL,r# \xB0\xA1\n\n", LIGHT},
    {"forklift 4 5 3\n" ROWS "a\n\nBb, # crane\n  A", FORKLIFT},
    {"forklift 1 1 0\nA\nforklift 1 1 1\nA\nA", "forklift 1 1 0/A/forklift 1 1 1/A/A/"},
    {"forklift 1 5 0\nlight\n", "forklift 1 5 0/LIGHT/"},
    {"Warehouse\nExported 2024-01-31 (draft)\n\nforklift 4 5 3\n" ROWS "A BB A", FORKLIFT},
    {"빛의 경로 사이클\nlight 2 2\nSL\nLR", LIGHT},
    {"[Draft] Kim's \"test\" of 2024\nlight 2 2\nSL\nLR", LIGHT},
    {"```text\nlight 2 2\nSL\nLR\n```\n", LIGHT})

EXAMPLES(text_mistakes, 0,
    {"light 2 2\nSL\nLX\n", "<3:2 `X` is not a cell; write S, L or R"},
    {"forklift 1 3 0\nA\u00E9B\n", "<2:2 `\u00E9` is not a cell"},
    {"light 1 2\nS실\n", "<2:2 `실` is not a cell"},
    {"light 1 2\nS\x1B\n", "<2:2 `<U+001B>` is not a cell"},
    {"light 1 2\nS\xE2\x80\xAE\n", "<2:2 `<U+202E>` is not a cell"},
    {"light 1 2\nS\xED\xA0\x80\n", "<2:2 `<U+00ED>` is not a cell"},
    {"forklift 1 3 0\nA.B\n", "<2:2 `.` is not a cell"},
    {"light 2 2\nSLR\nL\n", "<2:3 row 1 has length 3"},
    {"light 2 2\nSL\nL\n", "<3:2 row 2 has length 1"},
    {"light 3 2\nSL\nLR\nlight 1 1\nS\n", "<4:1 too few rows: found 2"},
    {"light 1 2\nSL\nLR\n", "<3:1 too many rows"},
    {"forklift 1 2 2\nAB\nA\n", "<4:1 too few requests: found 1"},
    {"forklift 1 2 1\nAB\nA B\n", "<3:3 too many requests"},
    {"forklift 1 2 1\nAB\nA\nB\n", "<4:1 too many requests"},
    {"forklift 1 2 2\nAB\nA AB\n", "<3:3 `AB` is not a request"},
    {"forklift 1 2 1\nAB\nAAA\n", "<3:1 `AAA` is not a request"},
    {"forklift 1 2\nAB\n", "<1:13 a number is missing"},
    {"light 2 2 1\nSL\nLR\n", "<1:11 unexpected `1`"},
    {"light 2x2\nSL\nLR\n", "<1:7 unexpected `2x2`"},
    {"light -2 2\nSL\nLR\n", "<1:7 unexpected `-2`"},
    {"ligth 1 2\nSL\nlight 1 1\nS\n", "<1:1 unexpected `ligth`"},
    {"SLR\nlight 1 1\nS\n", "<1:1 `SLR` could be a row, but another"},
    {"light 0 2\n", "<1:1 a grid needs at least one row"},
    {"light 1000000000 1000000000\n", "<1:1 a grid of 1000000000x1000000000 is past the limit"},
    {"light 18446744073709551617 1\nS\n", "<1:1 a grid of"},
    {"forklift 1000000 1000000 0\nA\n", "<1:1 the header promises"},
    {"forklift 1 1 4000000000\nA\n", "<1:1 the header promises"},
    {"\x1F\x8B\x08", "<1:1 this is a gzip file"})

EXAMPLES(judge_style, 0,
    {"4 5\n" ROWS "3\nA BB A\n2 2\nSL\nLR\n4 5 3\n" ROWS "A\nBB\nA", FORKLIFT LIGHT FORKLIFT},
    {"1 2\nSL\n1\nS\n", "forklift 1 2 1/SL/S/"},
    {"2 2\nSL\nLX\n", "<4:1 found the end of the input where the number of requests"},
    {"1 2\nSL\nLR\n", "<3:1 too many rows"})

EXAMPLES(json, 0,
    {"{\"grid\": [\"SL\", \"LR\"], \"expected\": [4, 4, 8]}", LIGHT "=[4,4,8]"},
    {"{\"requests\":" REQUESTS ",\"storage\":" STORAGE ",\"expected\":11.0}", FORKLIFT "=11"},
    {"[\n{\"grid\":[\"sl\",\" L\\u0052\u00A0\"]},\n{\"#\":{\"a\":\"}\"},\"grid\":[\"SL\",\"LR\"]}]", LIGHT LIGHT},
    {"{\"grid\":[\"SL\",\"LR\"],\"expected\":null}\r\n{\"grid\":[\"SL\",\"LR\"]}", LIGHT LIGHT},
    {"{\"storage\":[\"A\"],\"requests\":[]}", "forklift 1 1 0/A/"},
    {"[{'grid': ['SL', 'LR',], result: [16]},]", LIGHT "=[16]"},
    {"My cases\n[{\"grid\":[\"SL\",\"LR\"]}]", LIGHT},
    {"[\n]\n", ""},
    {"{\"seed\":18446744073709551615,\"grid\":[\"SL\",\"LR\"],\"a b\":\"\\u0000'\\\"]#\"}", LIGHT},
    {"{\"storage\":" STORAGE ",\"requests\":" REQUESTS ",\"expected\":\"11\"}", FORKLIFT "=11"},
    {"{\"storage\":" STORAGE ",\"requests\":" REQUESTS ",\"expected\":1.1e+1}", FORKLIFT "=11"},
    {"{\"grid\":[\"SL\",\"LR\"],\"expected\":\"[4, 12]\"}", LIGHT "=[4,12]"},
    {"{\"grid\":[\"SL\",\"LR\"],\"\\uae30\\ub313\\uac12\":[\"16\"]}", LIGHT "=[16]"},
    {"{'name': \"Kim's\", 'grid': ('SL', 'LR'), 'result': None}", LIGHT},
    {"{\"storage\":[null],\"requests\":[]}", "<1:13 `null` is no item"},
    {"{\"storage\":[\"A\\nB\"],\"requests\":[]}", "<1:15 `\\` starts an escape"},
    {"{\"storage\":[\"A\"],\"requests\":\"A\"}", "<1:29 `\"` is not a list"},
    {"{\"grid\":[\"S\"]]", "<1:14 bad JSON: found `]` where a key or `}`"},
    {"{grid: ['SX']}", "<1:11 `X` is not a cell"},
    {"\n {\"grid\":[\"SL\",\"LX\"]}", "<2:18 `X` is not a cell"},
    {"{\"grid\":[\"SL\",\"L\"]}", "<1:15 ragged rows"},
    {"{\"grid\":[[\"S\"]]}", "light 1 1/S/"},
    {"{\"grid\":[]}", "<1:9 `[` starts an empty list"},
    {"{\"cases\":[]}", "<1:1 no rows"},
    {"{\"storage\":[\"A\"]}", "<1:1 the requests are missing"},
    {"{\"storage\":[\"A\"],\"requests\":[\"AB\"]}", "<1:31 `AB` is not a request"},
    {"{\"grid\":[\"S\"],\"requests\":[]}", "<1:1 light takes no requests"},
    {"{\"grid\":[\"S\"],\"expected\":4}", "<1:26 an answer of light must be a list"},
    {"{\"grid\":[\"S\"],\"expected\":[1.5]}", "<1:27 `1.5` cannot be"},
    {"{\"grid\":[\"S\"],\"grid\":[\"L\"]}", "<1:22 `[` starts a list too many"},
    {"{\"a\":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "<1:6 bad JSON: this value is not closed, or nests"},
    {"[{\"grid\":[\"SL\",\"LR\"]},", LIGHT "<1:1>"})

EXAMPLES(pasted, 0,
    {"[\"SL\",\"LR\"]\n['SL', 'LR',]\n[SL,LR]\n[“SL”, “LR”]\n{\"SL\", \"LR\"}", LIGHT LIGHT LIGHT LIGHT LIGHT},
    {"new String[]{\"SL\", \"LR\"}\narrayOf(\"SL\", \"LR\")\n[]string{\"SL\", \"LR\"}", LIGHT LIGHT LIGHT},
    {"grid = [\"SL\", \"LR\"]\nresult = solution([\"SL\", \"LR\"])", LIGHT LIGHT},
    {"const char *grid[2] = {\n  \"S L\", // top\n  \"L,R\",\n};", LIGHT},
    {"let a: [String] = [\"SL\", \"LR\"]\nb: list[str] = [\"SL\", \"LR\"]", LIGHT LIGHT},
    {"assert solution([\"SL\", \"LR\"]) == [16]", LIGHT "=[16]"},
    {"입력값 〉\t[\"SL\", \"LR\"]\n기댓값 〉\t[16]", LIGHT "=[16]"},
    {"[\"SL\", \"LR\"]\n[12, 4]", LIGHT "=[12,4]"},
    {STORAGE ", " REQUESTS, FORKLIFT},
    {STORAGE "\n" REQUESTS "\n11\n[SL,LR]", FORKLIFT "=11" LIGHT},
    {"storage=" STORAGE ", requests=" REQUESTS, FORKLIFT},
    {"String[] requests = " REQUESTS ";\nString[] storage = " STORAGE ";\nint result = 11;", FORKLIFT "=11"},
    {"expected = 11\n" STORAGE ", " REQUESTS "\nexpected = [16]\ngrid = [SL,LR]", FORKLIFT "=11" LIGHT "=[16]"},
    {"solution(\n" STORAGE ",\n" REQUESTS ")", FORKLIFT},
    {"[\"SL\"], []", "forklift 1 2 0/SL/"},
    {"grid\tresult\n[\"SL\",\"LR\"]\t[16]\nstorage\trequests\tresult\n" STORAGE "\t" REQUESTS "\t11",
     LIGHT "=[16]" FORKLIFT "=11"},
    {"| grid | result |\n|:--|--:|\n| `[\"SL\",\"LR\"]` | \\[16\\] |", LIGHT "=[16]"},
    {"grid,result\n\"[\"\"SL\"\",\"\"LR\"\"]\",[16]", LIGHT "=[16]"})

EXAMPLES(labels_and_lists_of_letters, 0,
    {"예제 #1 [\"SL\",\"LR\"]\nTest-case #2 [\"SL\",\"LR\"] [16]\n테스트 결과 (~˘▾˘)~\n2개 중 2개 성공", LIGHT LIGHT "=[16]"},
    {"Case #1: [\"SL\",\"LR\"]\nCase #2: [\"SL\",\"LR\"] [16]\n[S]", LIGHT LIGHT "=[16]light 1 1/S/"},
    {"[\"SL\",\"LR\"] #1 [\"S\"]\n#2 [\"S\"]", LIGHT},
    {"1. [\"SL\",\"LR\"]\n2) [\"SL\",\"LR\"]\nTest 3: [SL,LR]", LIGHT LIGHT LIGHT},
    {"| No | grid | result |\n|-|-|-|\n| 1 | [\"SL\",\"LR\"] | |\n| 2 | [\"SL\",\"LR\"] | [16] |", LIGHT LIGHT "=[16]"},
    {"id,storage,requests,result\n7," STORAGE "," REQUESTS ",\"11\"", FORKLIFT "=11"},
    {"storage,requests,result\n" STORAGE "," REQUESTS ",1.1E+01\n[SL,LR],[16.0]", FORKLIFT "=11" LIGHT "=[16]"},
    {"result,requests,storage,no\n11,[A],[B],1", "<1:1 put the table's columns in the order"},
    {"11 " STORAGE " " REQUESTS, "<1:1 `11` could be a label or an answer"},
    {"1 " STORAGE " " REQUESTS "\n2 " STORAGE " " REQUESTS "\n9: " STORAGE " " REQUESTS, FORKLIFT FORKLIFT FORKLIFT},
    {"[['S', 'L'],\n['L', 'R']]\n[[S,L],[L,R]] [16]", LIGHT LIGHT "=[16]"},
    {"char[][] grid = {{'S', 'L'}, {'L', 'R'}};", LIGHT},
    {"solution([['A','B'],['B','A']], ['A'])", "forklift 2 2 1/AB/BA/A/"})

EXAMPLES(remarks, 0,
    {"테스트 1\n입력값 〉\t" STORAGE ", " REQUESTS "\n기댓값 〉\t11\n실행 결과 〉\t실행한 결괏값 5이 기댓값 11과 다릅니다.\n"
     "테스트 2\n입력값 〉\t[\"SL\", \"LR\"]\n기댓값 〉\t[16]\n실행 결과 〉\t실행한 결괏값 [1,1]이 기댓값 [16]과 다릅니다.",
     FORKLIFT "=11" LIGHT "=[16]"},
    {"[프로그래머스] 빛의 경로 사이클\n[\"SL\",\"LR\"]", LIGHT},
    {"[Example 1]\n[\"SL\",\"LR\"]\n[Example 2]\n[\"SL\",\"LR\"]", LIGHT LIGHT},
    {"[PCCP] warehouse\n" STORAGE ", " REQUESTS, FORKLIFT},
    {"Example 1\nSL\nLR", LIGHT},
    {"my first grid\nSL\nLR", LIGHT},
    {"Details,,\nS,L\nL,R\n", LIGHT},
    {"Test # \"SL\"\n[SL,LR]", LIGHT},
    {"Case 1\n" ROWS "A BB A", FORKLIFT},
    {"First small test\nInput:\n" ROWS "A BB A", FORKLIFT},
    {"Details\n-----\n" ROWS "A BB A", FORKLIFT},
    {"테스트\nABC\nA B", "forklift 1 3 2/ABC/A B/"},
    {"Grid\nSL\nLR", LIGHT},
    {"Day\nLight\nMap 1\nSLR", "light 1 3/SLR/"},
    {"cases\n[SL,LR]", LIGHT},
    {"Grid\nCase #1: [SL,LR]", LIGHT},
    {"Test #1\nABCD\nA B", "forklift 1 4 2/ABCD/A B/"},
    {"test data\nlight 2 2\nSL\nLR", LIGHT},
    {"It's a PCCP problem: level two\nExported: 31/01/2024 12:30\n[SL,LR]", LIGHT},
    {"2025 프로그래머스 코드챌린지 1차 예선\n" STORAGE ", " REQUESTS, FORKLIFT},
    {"1. Small\n[SL,LR]\n2. Large, with 4 cells\n[SL,LR]\n-----\nThe end, 2024-01-31", LIGHT LIGHT},
    {"입출력 예 #1\n[SL,LR]\n입출력 예 #2\n[SL,LR]", LIGHT LIGHT},
    {"Input\n[SL,LR]\nOutput\n[16]\nInput:\n[SL,LR]\nOutput #2\n[16]", LIGHT "=[16]" LIGHT "=[16]"},
    {"[SL,LR] [16]\nChecked in 3 ms", LIGHT "=[16]"},
    {"```json\n[\"AB\"]\n```\n```c++\n[\"A\"]\n```", "forklift 1 2 1/AB/A/"},
    {"GRID\nABCD\nA B", "forklift 2 4 2/GRID/ABCD/A B/"},
    {"Nothing but\nSome words.", "<1:1>"})

#define LATER_ROWS "CAABX\nBBDDA\nACACA\nA BB A"

EXAMPLES(a_line_that_could_be_a_row_is_refused, 0,
    {"Input: SLR\nLRS\nRRS", "<1:8 `SLR` could be a row"},
    {"입력 slr\nLRS\nRRS", "<1:4 `slr` could be a row"},
    {"Case #1: SLR\nLRS\nRRS", "<1:10>"},
    {"Top S L R\nL R S\nR R S", "<1:5>"},
    {"Slx\nLRS\nRRS", "<1:1 the letter case varies"},
    {"S1\nLR\nRL", "<1:1 `S1` could be a row"},
    {"```SLR\nLRS\nRRS\n```", "<1:4>"},
    {"Azwqy\n" LATER_ROWS, "<1:1 the letter case varies"},
    {"Title\n\nAzwqy\nCaabx\nS L", "<1:1>"},
    {"Abc\nBca\nS L", "<1:1>"},
    {"AZ9QY\n" LATER_ROWS, "<1:1>"},
    {"Azw?y\n" LATER_ROWS, "<1:1>"},
    {"Azw qy\n" LATER_ROWS, "<1:1>"},
    {"AZWQÝ\n" LATER_ROWS, "<1:1>"},
    {"- Azwqy\n" LATER_ROWS, "<1:3>"},
    {"1) azwqy\n" LATER_ROWS, "<1:4>"},
    {"Rows: Azwqy\n" LATER_ROWS, "<1:7>"},
    {"Rows: AZWQ\n" LATER_ROWS, "<1:7>"},
    {"AZWQY is the top\n" LATER_ROWS, "<1:1>"},
    {"first azwqy\ncaabx\na b", "<1:1>"},
    {"azwqyy\ncaabx\nbbdda\na b", "<2:1 ragged rows"},
    {"AZWQY\n" STORAGE ", " REQUESTS, "<1:1 `AZWQY` could be a row"},
    {"AZWQY CAABX\n[BBDDA], [A]", "<1:1>"},
    {"Case 1: \"SL\",\"LR\"]\n[SL,LR]", "<1:10>"},
    {"Rows \"azwqy\", \"caabx\"\n[SL,LR]", "<1:7>"},
    {"Azwqy]\n[SL,LR]", "<1:6 `]` could be the end of a list"},
    {"[SLR] first\n[SL,LR]", "<1:2>"},
    {"input slr [lrs]", "<1:7 `slr` is outside every list"},
    {"[SL,LR]\n요청: A", LIGHT "<2:5>"},
    {"[SL,LR]\nThen A BB A", LIGHT "<2:6>"},
    {"light 2 2\nSL\nLR\nNext: RRS\n", LIGHT "<4:7>"})

#define PASTED STORAGE ", " REQUESTS

EXAMPLES(a_line_that_could_be_an_answer_is_refused, 0,
    {PASTED "\n정답: 99", FORKLIFT "<2:5>"},
    {PASTED "\n정답은 99입니다", FORKLIFT "<2:5>"},
    {PASTED "\n정답：99", FORKLIFT "<2:4>"},
    {PASTED "\nRemaining 11", FORKLIFT "<2:11>"},
    {PASTED "\nThere are 11 left.\n" PASTED, FORKLIFT "<2:11>"},
    {PASTED "\n11 Containers", FORKLIFT "<2:1>"},
    {PASTED "\nCase #1: 11", FORKLIFT "<2:10>"},
    {"Example 1\n" PASTED "\nRemaining 2\n" PASTED, FORKLIFT "<3:11>"},
    {"Example 1\n" PASTED "\nExample 2", FORKLIFT "<3:9>"},
    {PASTED " 11\n정답: 99", FORKLIFT "=11<2:5>"},
    {"Want: 11\n" PASTED, "<1:7 `11` could be an answer"},
    {"Want -> 11.\n" PASTED, "<1:9>"},
    {"The answer is 11 here\n" PASTED, "<1:15>"},
    {"기댓값 〉 [16]\nlight 2 2\nSL\nLR", "<1:7 this answer has no rows"},
    {"Want [4, 4]\n[R,R]", "<1:7>"},
    {"[SL,LR]\nWant: [16]", LIGHT "<2:8>"},
    {"[SL,LR]\n정답\n[16]\n[SL,LR]", LIGHT "<3:1>"},
    {"light 2 2\nSL\nLR\nTotal: 1\n", LIGHT "<4:8>"},
    {"light 2 2\nSL\nLR\nexpected: [16]\n[SL,LR]", LIGHT "<4:1>"},
    {"{grid: [SL,LR]} -> [16]", LIGHT "<1:17>"})

#define GRID_AND(member) "{\"grid\": [\"SL\",\"LR\"], " member "}"
#define WAREHOUSE_AND(member) "{" member ", \"storage\": " STORAGE ", \"requests\": " REQUESTS "}"

EXAMPLES(a_key_that_could_hold_data_is_refused, 0,
    {GRID_AND("\"expected_output\": [15]"), "<1:23 the key `expected_output` could hold an answer"},
    {GRID_AND("\"expected_output\": 15"), "<1:23>"},
    {GRID_AND("\"정답\": \"[4, 4]\""), "<1:23>"},
    {GRID_AND("\"request\": [\"S\"]"), "<1:23 the key `request` could hold rows or requests"},
    {GRID_AND("\"commands\": \"a bb\""), "<1:23>"},
    {GRID_AND("\"grid2\": [[\"S\",\"L\"]]"), "<1:23>"},
    {GRID_AND("\"more\": [\"RRS\"]"), "<1:23>"},
    {GRID_AND("\"test\": {\"id\": 1, \"expected\": [16]}"), "<1:41>"},
    {WAREHOUSE_AND("\"ans\": 11"), "<1:2>"},
    {WAREHOUSE_AND("remaining: \"11\""), "<1:2>"},
    {WAREHOUSE_AND("\"expected_number\": 11.0"), "<1:2>"},
    {WAREHOUSE_AND("\"meta\": {\"seed\": 1, \"left\": 11}"), "<1:22>"},
    {"{\"cases\": [{\"grid\": [\"S\"]}]}", "<1:13>"})

EXAMPLES(other_keys_pass, 0,
    {WAREHOUSE_AND("\"seed\": 7, \"ID\": 3, \"test_id\": \"4\", \"size\": [4, 5], \"name\": \"A B\""), FORKLIFT},
    {WAREHOUSE_AND("\"author\": \"Kim\", \"ok\": true, \"seconds\": 0.5, \"made\": 1700000000"), FORKLIFT},
    {WAREHOUSE_AND("\"meta\": {\"seed\": 1, \"topics\": [\"easy\", \"BFS\"]}, \"old\": null"), FORKLIFT},
    {WAREHOUSE_AND("\"_was\": {\"expected\": 12}, \"_left\": 3"), FORKLIFT},
    {WAREHOUSE_AND("\"weight\": 3, \"expected\": 11"), FORKLIFT "=11"},
    {GRID_AND("\"weight\": 3, \"status\": \"OK\""), LIGHT})

EXAMPLES(pasted_mistakes, 0,
    {"[\"SL\", \"LX\"]", "<1:10 `X` is not a light cell"},
    {"[\"SL\", \"LX\"]\n[\"RR\", \"LL\"]", "<1:10 `X` is not a light cell"},
    {"storage = [AB]\nCase #2: [S]", "<1:1 the requests are missing"},
    {"[\"SL\", \"L\"]", "<1:8 ragged rows"},
    {"[\"SL\", \"\", \"LR\"]", "<1:8 `\"` starts an empty string"},
    {"[S1, LR]\n[SL, LR]", "<1:3 `1` is not a cell"},
    {"[\"RR\"] + [\"LL\"]", "<1:8 `+` makes an expression"},
    {"[R R]", "<1:4 `R` needs a comma"},
    {"[\"AB\"], [\"A B\"]", "<1:13 `B` shares its quotes"},
    {"[\"ABCD\", null], []", "<1:10 `null` is unlike the first item"},
    {"[[\"SL\"],[\"LR\"]]", "<1:2 `[` starts a list within a list"},
    {"[['A','B'],['A','BB']]", "<1:17 in a row that is a list"},
    {"[['S','L'],['L']]", "<1:12 ragged rows"},
    {"[['S','L'],'LR']", "<1:1 `[` is not closed"},
    {"[\"SL\", \"LR\"", "<1:1 `[` is not closed"},
    {"\"SL\", [\"LR\"]", "<1:2 `SL` is outside every list"},
    {"[\"SL\"] [\"S\"] [\"L\"]", "<1:14 `[` starts a list too many"},
    {"[\"AB\"], [\"A\"] -1", "<1:15 `-1` is not a list or a whole number"},
    {"solution([\"AB\"], 1, [\"A\"], 1)", "<1:18 `1` is out of place"},
    {"grid\tresult\n[S1]\t[16]", "<2:3 `1` is not a cell"},
    {"requests storage\n[\"A\"] [\"B\"]", "<1:1 put the table's columns in the order"})

EXAMPLES(bare_rows, 0,
    {"SL\nLR", LIGHT},
    {"\nsl\n\nlr\n\n", LIGHT},
    {"S L\nL R\n", LIGHT},
    {"S, L\nL, R\n", LIGHT},
    {"S\n", "light 1 1/S/"},
    {ROWS "A BB A\n", FORKLIFT},
    {ROWS "\nA\nBB\nA\n", FORKLIFT},
    {"AZWQY\nCAABX\n\nBBDDA\nACACA\nA,BB,A\n", FORKLIFT},
    {"A Z W Q Y\nC A A B X\nB B D D A\nA C A C A\nA BB A\n", FORKLIFT},
    {ROWS REQUESTS, FORKLIFT},
    {ROWS "\nrequests = " REQUESTS "\n11\n[SL,LR]", FORKLIFT "=11" LIGHT},
    {ROWS "A BB A\nexpected: 11", FORKLIFT "=11"},
    {"AB\nCC\n[A]", "forklift 2 2 1/AB/CC/A/"},
    {"abc\n['a']", "forklift 1 3 1/ABC/A/"},
    {"SL\nLR\n[]", "forklift 2 2 0/SL/LR/"},
    {"SL\nLR\n[16]", LIGHT "=[16]"},
    {"SL\nLR\n[S, LL]", "<3:1 these rows could be either problem"},
    {ROWS "A\n[BB]", "<6:1 this line is neither"},
    {"R\nR\n", "<2:1 these rows could be either problem"},
    {"SLR\nLRS\nS LL\n", "<3:1 these rows could be either problem"},
    {"AB\nCC\nA\n", "<2:1 this line could be a row or requests"},
    {"test\nABCD\nA B\n", "<2:1 the letter case varies"},
    {"DETAILS\nS L R\nL R S\n", "<2:1 these lines could be rows or requests"},
    {"SLR\nLRS\n\nRRL\nLLS\n", "<4:1 blank lines part some rows"},
    {"SLR\nLR\nRRL\n", "<2:1 ragged rows"},
    {"SLR\nLXS\n", "<2:2 `X` is not a light cell"},
    {ROWS "A AB\n", "<5:3 `AB` is not a request"})

EXAMPLES(told_that_it_is_light, .problem = &gm_light,
    {"R\nR\n", "light 2 1/R/R/"},
    {"SL\nL\n", "<2:1 ragged rows"},
    {"1 2\nSX\n", "<2:2 `X` is not a cell"},
    {"forklift 1 1 0\nA\n", "<1:1 this belongs to forklift, but --problem says light"})

EXAMPLES(told_that_it_is_forklift, .problem = &gm_forklift,
    {"SL\nLR\n", "forklift 2 2 0/SL/LR/"},
    {"R\nR\n", "forklift 1 1 1/R/R/"},
    {"SL\nLR\nLL\n", "forklift 2 2 1/SL/LR/LL/"},
    {"SLR\nLRS\nS LL\n", "forklift 2 3 2/SLR/LRS/S LL/"},
    {"[\"SL\"]\n[\"S\"]", "forklift 1 2 1/SL/S/"})

EXAMPLES(a_bad_instance_is_the_last, 0,
    {"light 2 2\nSL\nLR\nlight 1 1\nX\nlight 2 2\nSL\nLR\n", LIGHT "<5:1>"},
    {"light 2 2\nSL\nLR\nL1\n[SL,LR]", LIGHT "<4:1>"})

EXAMPLES(keep_going, .keep_going = true,
    {"light 2 1\nX\nY\nlight 3 1\nS\nlight 2 2\nSL\nLR\n", "<2:1><6:1>" LIGHT},
    {"light 0 1\nS\nligth 1 1\nS\nforklift 1 1 1\nA\nA A A\nlight 2 2\nSL\nLR", "<1:1><3:1><7:3>" LIGHT},
    {"{\"grid\":[\"X\"]}\n{\"grid\":[\"S\"\n{\"grid\":[\"S\n{\"grid\":[\"SL\",\"LR\"]}", "<1:11><3:1><3:10>" LIGHT},
    {"[{\"grid\":[\"X\"]}, 7, {\"grid\":[\"SL\",\"LR\"]}]", "<1:12><1:18>" LIGHT},
    {"{\"storage\": [\"AB\"], \"requests\": \"A\"]}\n[SL,LR]", "<1:33>" LIGHT},
    {"{\"grid\":[\"X\"]} {\"grid\":[\"SL\",\"LR\"]}", "<1:11>" LIGHT},
    {"{\n\"grid\":\n[\"X\"],\n\"a\":\n{\"b\": 1}\n}\n[SL,LR]", "<3:3>" LIGHT},
    {"[{\"grid\":[\"X\"],\"a\":{\"b\":1}},{\"grid\":[\"SL\",\"LR\"]}]", "<1:12>" LIGHT},
    {"[\"AB\",\"B1\"]\n[\"A\",\"BB\"]\n[SL,LR]", "<1:9>" LIGHT},
    {"[\"1B\",\"BA\"]\n[\"A\",\"BB\"]\n[SL,LR]", "<1:3>" LIGHT},
    {"[\"AB\",\"B1\"], [\"A\"]\n[\"A\"], [\"A\"]", "<1:9>forklift 1 1 1/A/A/"},
    {"[['S','1'],\n['L','R']]\n[SL,LR]", "<1:8>" LIGHT},
    {"[\"SX\"]\n[\"SL\",\n[\"SL\",\"LR\"]", "<1:4><2:1>" LIGHT},
    {"storage = [\"A1\"]\nrequests = [\"S\"]\nresult = 2\n[SL,LR]", "<1:14>" LIGHT})
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_format),
        cmocka_unit_test(text_mistakes),
        cmocka_unit_test(judge_style),
        cmocka_unit_test(json),
        cmocka_unit_test(pasted),
        cmocka_unit_test(pasted_mistakes),
        cmocka_unit_test(bare_rows),
        cmocka_unit_test(told_that_it_is_light),
        cmocka_unit_test(told_that_it_is_forklift),
        cmocka_unit_test(a_bad_instance_is_the_last),
        cmocka_unit_test(keep_going),
        cmocka_unit_test(labels_and_lists_of_letters),
        cmocka_unit_test(remarks),
        cmocka_unit_test(a_line_that_could_be_a_row_is_refused),
        cmocka_unit_test(a_line_that_could_be_an_answer_is_refused),
        cmocka_unit_test(a_key_that_could_hold_data_is_refused),
        cmocka_unit_test(other_keys_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
