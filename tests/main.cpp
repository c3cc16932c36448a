#define BOOST_TEST_MODULE screenhost
#include <boost/test/unit_test.hpp>
