#include "cli/commands.hpp"
#include "io/system.hpp"

int main(int count, char** arguments) {
  tiller::io::prepare_process();
  return tiller::cli::main(count, arguments);
}
