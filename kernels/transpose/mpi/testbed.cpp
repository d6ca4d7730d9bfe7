#include "kernels/transpose/mpi/testbed.hpp"

#include <chrono>
#include <sstream>

#include "kernels/crew.hpp"
#include "kernels/measure/timer.hpp"
#include "kernels/transpose/arrays.hpp"
#include "kernels/transpose/key.hpp"
#include "kernels/transpose/mpi/ranks.hpp"
#include "kernels/transpose/task.hpp"
#include "tuner/error.hpp"

namespace kerf::transpose {
namespace {

/// How orders get from the first rank to the others: those of a team, or else the Crew's.
class Channel {
 public:
  explicit Channel(std::shared_ptr<Ranks> team) : team_(std::move(team)) {}

  /// An empty order dismisses them.
  void send(const Fields& order) const {
    std::string text;
    for (const auto& [key, value] : order) text.append(key).append("\n").append(value).append("\n");
    pass_on(text);
  }

  [[nodiscard]] Fields receive() const {
    std::string text;
    pass_on(text);
    Fields order;
    std::istringstream lines(text);
    for (std::string key; std::getline(lines, key);) std::getline(lines, order[key]);
    return order;
  }

 private:
  void pass_on(std::string& text) const { team_ ? team_->broadcast(text) : Crew::pass_on(text); }

  std::shared_ptr<Ranks> team_;
};

/// What every rank does for the testbed. All of it is collective.
class Station {
 public:
  Station(const Fields& order, const std::shared_ptr<Ranks>& team, const Queue& queue)
      : problem_(problem_in(order)), queue_(queue) {
    problem_.team =
        team ? team : std::make_shared<Ranks>(MPI_COMM_WORLD, queue, problem_.ranks_per_node);
    std::vector<void*> addresses;
    for (int i = 0; i < Arrays::count_for(problem_); ++i) {
      memory_.push_back(ranks().allocate(Arrays::capacity_for(problem_, ranks().rank()) *
                                         size_of(problem_.type)));
      addresses.push_back(memory_.back().get());
    }
    arrays_.emplace(problem_, ranks().rank(), addresses, queue);
  }

  /// Does an order about a plan, and leaves the outcome in the fields below.
  void obey(const Fields& order) {
    const std::string& verb = order.at("do");
    const std::string& name = order.at("plan");
    if (verb == "prepare") {
      const Candidate candidate = candidate_from_text(order.at("candidate"));
      plans_.emplace(name, std::pair(transpose::prepare(problem_, candidate, queue_),
                                     process_rows(candidate.config)));
    } else if (verb == "check") {
      fault =
          ranks().first_complaint(arrays_->fault_of(plans_.at(name).first, plans_.at(name).second));
    } else if (verb == "release") {
      plans_.erase(name);
    } else {
      sample(plans_.at(name).first, verb == "cold" ? Cache::cold : Cache::warm);
    }
  }

  std::optional<std::string> fault;
  struct {
    double microseconds = 0;
    int rank = 0;
  } slowest;

 private:
  static Problem problem_in(Fields order) {
    const Kind kind = order.at("family") == "halo" ? Kind::halo : Kind::transpose;
    order.erase("family");
    order.erase("do");
    return parse(kind, order);
  }

  Ranks& ranks() { return *problem_.team; }

  void sample(const Plan& plan, Cache cache) {
    if (!timer_ || timer_->cache() != cache)
      ranks().together([&] { timer_.emplace(queue_, cache); });
    const auto run = [&] { arrays_->run_cycle(plan); };
    timer_->set_cache(run);
    queue_.wait();
    MPI_Barrier(ranks().comm());
    const auto start = std::chrono::steady_clock::now();
    run();
    queue_.wait();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    slowest = {time.count(), ranks().rank()};
    MPI_Allreduce(MPI_IN_PLACE, &slowest, 1, MPI_DOUBLE_INT, MPI_MAXLOC, ranks().comm());
  }

  Problem problem_;
  Queue queue_;
  std::vector<std::shared_ptr<void>> memory_;
  std::optional<Arrays> arrays_;
  std::optional<Timer> timer_;
  std::map<std::string, std::pair<Plan, int>> plans_;
};

class LeadTestbed final : public Testbed {
 public:
  LeadTestbed(const Problem& problem, const Queue& queue)
      : channel_(problem.team), station_(opening(problem), problem.team, queue) {}
  ~LeadTestbed() override { channel_.send({{"do", "close"}}); }

  Run prepare(const Candidate& candidate) override {
    const std::string name = std::to_string(plans_made_++);
    command({{"do", "prepare"}, {"plan", name}, {"candidate", kerf::to_text(candidate)}});
    return Remote{name, {nullptr, [this, name](void*) {
                           command({{"do", "release"}, {"plan", name}});
                         }}};
  }

  std::optional<std::string> fault_of(const Run& run) override {
    command({{"do", "check"}, {"plan", run.target<Remote>()->name}});
    return station_.fault;
  }

  double sample_us(const Run& run, Timer& timer) override {
    command({{"do", kerf::to_text(timer.cache())}, {"plan", run.target<Remote>()->name}});
    ++times_slowest_[station_.slowest.rank];
    return station_.slowest.microseconds;
  }

  [[nodiscard]] Provenance notes() const override {
    const auto most =
        std::max_element(times_slowest_.begin(), times_slowest_.end(),
                         [](auto left, auto right) { return left.second < right.second; });
    if (most == times_slowest_.end()) return {};
    return {{"slowest_rank", std::int64_t{most->first}},
            {"ranks_per_gpu", std::int64_t{Crew::ranks_per_gpu()}}};
  }

 private:
  /// Stands for a plan on all ranks, which only this testbed can run.
  struct Remote {
    std::string name;
    std::shared_ptr<void> release;

    void operator()() const { throw std::logic_error("a distributed plan needs all its ranks"); }
  };

  [[nodiscard]] Fields opening(const Problem& problem) const {
    Fields order{{"do", "open"}};
    for (const auto& [key, value] : key_of(problem)) order[key] = kerf::to_text(value);
    channel_.send(order);
    return order;
  }

  void command(const Fields& order) {
    channel_.send(order);
    station_.obey(order);
  }

  Channel channel_;
  Station station_;
  int plans_made_ = 0;
  std::map<int, int> times_slowest_;
};

}  // namespace

std::unique_ptr<Testbed> lead_testbed(const Problem& problem, const Queue& queue) {
  return std::make_unique<LeadTestbed>(problem, queue);
}

void follow_orders(const Queue& queue, const std::shared_ptr<Ranks>& team) {
  const Channel channel(team);
  std::optional<Station> station;
  for (Fields order = channel.receive(); !order.empty(); order = channel.receive()) {
    try {
      if (order["do"] == "open") {
        station.emplace(order, team, queue);
      } else if (order["do"] == "close") {
        station.reset();
      } else {
        station->obey(order);
      }
    } catch (const Unsupported&) {
      // The first rank has the same exception, and reports it.
    }
  }
}

void lead(const std::shared_ptr<Ranks>& team, const std::function<void()>& work) {
  std::optional<std::string> failure;
  if (team->rank() == 0) {
    try {
      work();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    Channel(team).send({});
  } else {
    follow_orders(team->queue(), team);
  }
  if (const auto complaint = team->first_complaint(failure)) throw InputError(*complaint);
}

}  // namespace kerf::transpose
