# What tools/tiller installs on macOS. libcurl, SQLite and zlib come with the system.
%w[boost cli11 cmake cmark-gfm esbuild fmt jpeg-turbo libpng minizip ninja nlohmann-json node openssl@3 pugixml utf8proc]
  .each { |name| brew name }
