// Runs the user's program with the recorder inside it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace solverbench {

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct ProgramEnd {
  std::string failure;  ///< Such as "exited with 3"; empty for a success.
  double seconds = 0;
};

/// Its input, output and signals pass through. Throws InputError if it cannot be started.
ProgramEnd run_traced(std::vector<std::string> command, const std::filesystem::path& folder);

}  // namespace solverbench
