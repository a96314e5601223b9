// Google Benchmark only picks the number of passes and reads the clocks. It neither prints nor
// judges, because it exits with 0 after an error.
#include "solver/engine/stopwatch.h"
#include <benchmark/benchmark.h>
#include <new>
#include <string>
#include <vector>

namespace {

class Collector : public benchmark::BenchmarkReporter {
  public:
    Collector(repetition *repetitions, size_t count)
        : next_(repetitions), end_(repetitions + count) {
    }

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs)
            if (run.run_type == Run::RT_Iteration && !full())
                *next_++ = {static_cast<uint64_t>(run.iterations), run.GetAdjustedRealTime(),
                            run.GetAdjustedCPUTime()};
    }

    bool full() const {
        return next_ == end_;
    }

  private:
    repetition *next_, *end_;
};

// The library reads BENCHMARK_* variables as it loads, and some of them would leave us without
// repetitions. Flags override them; a release that lacks a flag passes it over.
bool reset_flags() {
    static std::string flags[] = {"gridmill",
                                  "--benchmark_list_tests=false",
                                  "--benchmark_dry_run=false",
                                  "--benchmark_report_aggregates_only=false",
                                  "--benchmark_display_aggregates_only=false",
                                  "--benchmark_min_warmup_time=0",
                                  "--benchmark_format=console",
                                  "--benchmark_out_format=json",
                                  "--benchmark_color=false",
                                  "--benchmark_time_unit=ns",
                                  "--benchmark_out=",
                                  "--benchmark_perf_counters="};
    std::vector<char *> words;
    for (std::string &flag : flags) words.push_back(&flag[0]);
    int count = static_cast<int>(words.size());
    benchmark::Initialize(&count, words.data());
    return true;
}

} // namespace

bool stopwatch_time(void (*pass)(void *), void *context, double seconds, repetition *repetitions,
                    size_t count) {
    Collector collector(repetitions, count);
    try {
        static const bool once = reset_flags();
        (void)once;
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
        auto *entry = benchmark::RegisterBenchmark("block", [=](benchmark::State &state) {
            while (state.KeepRunning()) pass(context);
        });
        // By default it would count the calling thread's time alone.
        entry->MeasureProcessCPUTime()->UseRealTime();
        entry->Unit(benchmark::kNanosecond)->Repetitions(static_cast<int>(count));
        if (seconds > 0)
            entry->MinTime(seconds);
        else
            entry->Iterations(1);
        benchmark::RunSpecifiedBenchmarks(&collector, "block");
    } catch (const std::bad_alloc &) {
        // The collector is left short.
    }
    benchmark::ClearRegisteredBenchmarks();
    return collector.full();
}
