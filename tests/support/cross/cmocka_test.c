/* Every assertion of the stand-in can fail. The other tests show that each can pass. */
#include "support/check.h"

static const char pair[] = "ab";

// clang-format off
TEST(not_true) { assert_true(pair[0] == 'b'); }
TEST(not_false) { assert_false(pair[0] == 'a'); }
TEST(not_null) { assert_null(strchr(pair, 'a')); }
TEST(null) { assert_non_null(strchr(pair, 'c')); }
TEST(other_pointer) { assert_ptr_equal(pair, pair + 1); }
TEST(other_string) { assert_string_equal(pair, "abc"); }
TEST(other_memory) { assert_memory_equal(pair, "ac", 2); }
TEST(other_number) { assert_int_equal(-1, UINT32_MAX); }
TEST(out_of_range) { assert_in_range(3, 1, 2); }
TEST(not_near) { assert_near(1, 2, 0.5); }
TEST(message) { fail_msg("%s", "on purpose"); }
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(not_true),     cmocka_unit_test(not_false),     cmocka_unit_test(not_null),
        cmocka_unit_test(null),         cmocka_unit_test(other_pointer), cmocka_unit_test(other_string),
        cmocka_unit_test(other_memory), cmocka_unit_test(other_number),  cmocka_unit_test(out_of_range),
        cmocka_unit_test(not_near),     cmocka_unit_test(message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != (int)COUNT(tests);
}
