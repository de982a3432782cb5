#include "support/os/encoding.hpp"

#include <iconv.h>

#include "support/error.hpp"

namespace clpersona::os {

std::string utf16_to_utf8(std::string_view bytes) {
  std::string input(bytes);
  std::string output(2 * bytes.size(), '\0');
  char* read = input.data();
  char* written = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
  if (converter == reinterpret_cast<iconv_t>(-1))
    fail("cannot decode UTF-16 here; save it as UTF-8");
  ::iconv(converter, &read, &unread, &written, &room);
  ::iconv_close(converter);
  if (unread > 1) fail("cannot decode byte {} as UTF-16", input.size() - unread);
  output.resize(output.size() - room);
  return output;
}

}  // namespace clpersona::os
