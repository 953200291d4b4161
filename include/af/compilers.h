/* What programs ask about the compiler. These headers need C++11, so each answer is known. */
#pragma once

#define AF_DEPRECATED(advice) __attribute__((deprecated(advice)))

#ifdef __cplusplus
#define AF_COMPILER_CXX_ALIGNAS 1
#define AF_COMPILER_CXX_GENERALIZED_INITIALIZERS 1
#define AF_COMPILER_CXX_NOEXCEPT 1
#define AF_COMPILER_CXX_RVALUE_REFERENCES 1
#define AF_COMPILER_CXX_STATIC_ASSERT 1
#define AF_COMPILER_CXX_VARIADIC_TEMPLATES 1
#define AF_COMPILER_CXX_RELAXED_CONSTEXPR (__cpp_constexpr >= 201304)

#define AF_NOEXCEPT noexcept
#endif
