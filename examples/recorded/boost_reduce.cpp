// Boost.Compute sums 1 to 1000. For an NVIDIA card it picks a kernel that counts on warps running
// in lock step, which a CPU driver does not do.

#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/container/vector.hpp>
#include <iostream>
#include <numeric>

int main() try {
  std::vector<int> numbers(1000);
  std::iota(numbers.begin(), numbers.end(), 1);
  const boost::compute::vector<int> on_device(numbers.begin(), numbers.end());
  int sum = 0;
  boost::compute::reduce(on_device.begin(), on_device.end(), &sum);
  std::cout << sum << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
