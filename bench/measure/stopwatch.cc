// Google Benchmark only picks the number of passes and reads the clocks. It neither prints nor
// judges, because it exits with 0 after an error.
#include "measure/stopwatch.h"
#include <benchmark/benchmark.h>
#include <new>
#include <vector>

namespace {

class Collector : public benchmark::BenchmarkReporter {
  public:
    Collector(lap *laps, size_t count) : next_(laps), end_(laps + count) {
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
    lap *next_, *end_;
};

} // namespace

bool stopwatch_time(void (*pass)(void *), void *context, double seconds, lap *laps, size_t count) {
    Collector collector(laps, count);
    try {
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
        auto *entry = benchmark::RegisterBenchmark("block", [=](benchmark::State &state) {
            while (state.KeepRunning()) pass(context);
        });
        // By default it would count the calling thread's time alone.
        entry->MeasureProcessCPUTime()->UseRealTime();
        entry->Unit(benchmark::kNanosecond)->Repetitions(static_cast<int>(count));
        seconds > 0 ? entry->MinTime(seconds) : entry->Iterations(1);
        benchmark::RunSpecifiedBenchmarks(&collector, "block");
    } catch (const std::bad_alloc &) {
        // The collector is left short.
    }
    benchmark::ClearRegisteredBenchmarks();
    return collector.full();
}
