#pragma once

/// @file
/// What a shared library exports.

/// Marks what a shared clframe exports.
#if defined(_WIN32) && defined(CLFRAME_BUILDING_DLL)
#define CLFRAME_API __declspec(dllexport)
#elif defined(_WIN32) || !defined(__GNUC__)
#define CLFRAME_API
#else
#define CLFRAME_API [[gnu::visibility("default")]]
#endif
