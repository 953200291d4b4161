// The table of C functions. c_functions.hpp explains its words.
#include "c_functions.hpp"

#define AF_DEFINE_CUDA_TYPES
#define CL_TARGET_OPENCL_VERSION 120
#include <af/cuda.h>
#include <af/internal.h>
#include <af/memory.h>
#include <af/opencl.h>
#include <arrayfire.h>
#include <flashover.h>
#include <sstream>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace c_api {
namespace {

template <typename Type>
constexpr Kind kind_of() {
    using Target = std::remove_pointer_t<Type>;
    if (std::is_same_v<Type, bool>) return Kind::Flag;
    if (std::is_enum_v<Type>) return Kind::Enum;
    if (std::is_floating_point_v<Type>) return Kind::Real;
    if (std::is_integral_v<Type>) return std::is_signed_v<Type> ? Kind::Signed : Kind::Unsigned;
    if (std::is_void_v<Target>) return Kind::Handle;
    if (std::is_same_v<Target, void*>) return Kind::HandleResult;
    return std::is_scalar_v<Target> && !std::is_const_v<Target> ? Kind::Result : Kind::Input;
}

template <typename Type>
Type from_bits(uint64_t bits) {
    if constexpr (std::is_pointer_v<Type>)
        return std::bit_cast<Type>(bits);
    else if constexpr (std::is_floating_point_v<Type>)
        return static_cast<Type>(std::bit_cast<double>(bits));
    else
        return static_cast<Type>(bits);
}

/// A function without its type. It is plain data, so that the table compiles quickly.
struct Erased {
    template <typename... Types>
    Erased(af_err (*function)(Types...))
        : invoke(call<Types...>), address(reinterpret_cast<void (*)()>(function)),
          types(types_of<Types...>.data(), sizeof...(Types)) {}

    template <typename... Types>
    static af_err call(void (*address)(), const uint64_t* arguments) {
        return [&]<size_t... Places>(std::index_sequence<Places...>) {
            return reinterpret_cast<af_err (*)(Types...)>(address)(
                from_bits<Types>(arguments[Places])...);
        }(std::index_sequence_for<Types...>());
    }

    struct Type {
        Kind kind;
        int bytes;
    };
    // NOLINTBEGIN(bugprone-sizeof-expression): some parameters are pointers
    template <typename... Types>
    static constexpr std::array<Type, sizeof...(Types)> types_of{
        Type{kind_of<Types>(), sizeof(Types)}...};
    // NOLINTEND(bugprone-sizeof-expression)

    decltype(Function::invoke) invoke;
    void (*address)();
    std::span<const Type> types;
};

std::vector<Parameter> describe(const Erased& function, const char* arguments) {
    std::istringstream text(arguments);
    std::deque<std::string> words(std::istream_iterator<std::string>(text), {});
    std::vector<Parameter> parameters;
    for (const auto [kind, bytes] : function.types) {
        const bool is_result = kind == Kind::Result || kind == Kind::HandleResult;
        std::string word = is_result ? ">" : kind == Kind::Handle ? "8x8" : "0";
        if (!words.empty() && (!is_result || words[0][0] == '>' || words[0][0] == '&')) {
            word = words[0];
            words.pop_front();
        }
        const size_t end = word.find_last_not_of("?~!") + 1;
        parameters.push_back({kind, bytes, word.substr(0, end), word.substr(end)});
    }
    EXPECT_TRUE(words.empty()) << "too many words: " << arguments;
    return parameters;
}

class Listing {
public:
    std::vector<Function> functions;

    void add(const char* arguments, const char* names, std::initializer_list<Erased> row) {
        std::istringstream text(names);
        for (const Erased& function : row) {
            std::string name;
            std::getline(text >> std::ws, name, ',');
            functions.push_back(
                {name, describe(function, arguments), function.invoke, function.address});
        }
    }
};

#define ROW(arguments, ...) table.add(arguments, #__VA_ARGS__, {__VA_ARGS__});

// clang-format off
void list_arrays(Listing& table) {
    ROW("", af_retain_array, af_copy_array, af_eval, af_get_type, af_get_dims, af_get_numdims,
        af_get_elements, af_get_data_ref_count, af_is_empty, af_is_scalar, af_is_vector, af_is_row,
        af_is_column, af_is_complex, af_is_real, af_is_double, af_is_single, af_is_half,
        af_is_realfloating, af_is_floating, af_is_integer, af_is_bool, af_is_sparse, af_is_linear,
        af_is_owner, af_get_offset, af_get_strides, af_get_allocated_bytes, af_get_backend_id,
        af_get_device_id, af_get_size_of, af_flat, af_flip, af_lower, af_upper, af_print_array)
    ROW("8x8?", af_release_array)
    ROW(">", af_get_data_ptr, af_get_scalar)
    ROW("2! &8x8~", af_eval_multiple)
    ROW("zeros 2 8x8!", af_create_array)
    ROW("zeros 1! 2 8x8! 1x9! 0 1!", af_create_strided_array)
    ROW("8x8 zeros 64 1!", af_write_array)
    ROW("2 8x8", af_create_handle, af_identity, af_randu, af_randn)
    ROW("1~ 2 8x8", af_constant, af_constant_long, af_constant_ulong)
    ROW("1 2 2 8x8 1", af_constant_complex)
    ROW("2 8x8 0~", af_range)
    ROW("2 8x8 2 2x2", af_iota)
    ROW("8x8 2 1 1 1", af_tile)
    ROW("8x8 1 0 2 3", af_reorder)
    ROW("8x8 2 4x16", af_moddims)
    ROW("1", af_join)
    ROW("1 3 &8x8", af_join_many)
    ROW("8x8 1~ 2~ 0~ 0~", af_shift)
    ROW("8x8 2 1x2 2 2x1", af_pad)
    ROW("8x8 1~", af_diag_create, af_diag_extract)
    ROW("b8:8x8", af_select, af_select_scalar_r, af_select_scalar_l, af_select_scalar_r_ulong,
        af_select_scalar_l_ulong)
    ROW("b8:8x8 8x8 1~", af_select_scalar_r_long)
    ROW("b8:8x8 1~", af_select_scalar_l_long)
    ROW("8x8 b8:8x8", af_replace, af_replace_scalar, af_replace_scalar_ulong)
    ROW("8x8 b8:8x8 1~", af_replace_scalar_long)
    ROW("8x8 2 ranges", af_index)
    ROW("8x8 2 indices", af_index_gen)
    ROW("8x8 2 ranges 2x2", af_assign_seq)
    ROW("8x8 2 indices 2x2", af_assign_gen)
    ROW("8x8 s32:8", af_lookup)
    ROW(">indexers", af_create_indexers)
    ROW("indexers?", af_release_indexers)
    ROW("indices s32:8", af_set_array_indexer)
    ROW("indices ranges", af_set_seq_indexer)
    ROW("indices", af_set_seq_param_indexer)
    ROW("8x8 2 &s32:8", flashover_gather)
    ROW("8x8 2 &s32:8 1", flashover_scatter, flashover_scatter_add)
    ROW("corner corner 2x2", flashover_copy_box)
    ROW("8x8 1 0", flashover_to_device)
    ROW("8x8~ 8x8~", flashover_move_beside)
}

void list_arithmetic(Listing& table) {
    ROW("", af_add, af_sub, af_mul, af_div, af_mod, af_rem, af_pow, af_root, af_minof, af_maxof,
        af_hypot, af_atan2, af_cplx2, af_lt, af_gt, af_le, af_ge, af_eq, af_neq, af_and, af_or,
        af_not, af_abs, af_sign, af_round, af_trunc, af_floor, af_ceil, af_sqrt, af_exp, af_log,
        af_sin, af_cos, af_tan, af_asin, af_acos, af_atan, af_sinh, af_cosh, af_tanh, af_asinh,
        af_acosh, af_atanh, af_rsqrt, af_cbrt, af_expm1, af_log1p, af_log2, af_log10, af_sigmoid,
        af_erf, af_erfc, af_tgamma, af_lgamma, af_factorial, af_pow2, af_cplx, af_real, af_imag,
        af_conjg, af_arg, af_iszero, af_isinf, af_isnan, af_clamp, af_cast)
    ROW("s32:8 s32:8", af_bitand, af_bitor, af_bitxor, af_bitshiftl, af_bitshiftr)
    ROW("s32:8", af_bitnot)
    ROW("8x8 0~", af_example_function)

    ROW("", af_sum, af_product, af_min, af_max, af_all_true, af_any_true, af_count, af_sum_nan,
        af_product_nan, af_sum_all_array, af_product_all_array, af_min_all_array, af_max_all_array,
        af_all_true_all_array, af_any_true_all_array, af_count_all_array, af_sum_nan_all_array,
        af_product_nan_all_array, af_imin, af_imax, af_accum, af_scan, af_diff1, af_diff2, af_where,
        af_sort, af_sort_index, af_sort_by_key, af_mean, af_mean_weighted, af_var, af_var_v2,
        af_var_weighted, af_stdev, af_stdev_v2, af_cov, af_cov_v2, af_median)
    ROW("> >?", af_sum_all, af_product_all, af_min_all, af_max_all, af_all_true_all,
        af_any_true_all, af_count_all, af_sum_nan_all, af_product_nan_all, af_imin_all, af_imax_all,
        af_mean_all, af_mean_all_weighted, af_var_all, af_var_all_v2, af_var_all_weighted,
        af_stdev_all, af_stdev_all_v2, af_median_all, af_corrcoef, af_det)
    ROW("8x8 8x8?", af_meanvar)
    ROW("8x8 u32:1x8", af_max_ragged)
    ROW("s32:8", af_sum_by_key, af_product_by_key, af_min_by_key, af_max_by_key, af_all_true_by_key,
        af_any_true_by_key, af_count_by_key, af_sum_by_key_nan, af_product_by_key_nan)
    ROW("s32:8x8", af_scan_by_key)
    ROW("8", af_set_unique)
    ROW("8 8", af_set_union, af_set_intersect)
    ROW("8x8 2", af_topk)
}

void list_matrices(Listing& table) {
    ROW("", af_matmul, af_transpose, af_transpose_inplace, af_svd, af_svd_inplace, af_lu,
        af_lu_inplace, af_qr, af_qr_inplace, af_cholesky, af_cholesky_inplace, af_solve, af_inverse,
        af_pinverse, af_rank, af_norm, af_is_lapack_available, flashover_eigen_symmetric,
        flashover_eigenvalues_symmetric, flashover_eigen, flashover_eigenvalues, flashover_svd_thin,
        flashover_singular_values)
    ROW("&8x8? 0 0 zeros 8x8 8x8 zeros", af_gemm)
    ROW("8 8", af_dot)
    ROW("> >? 8 8", af_dot_all)
    ROW("8x8 s32:8", af_solve_lu)

    ROW("8 8 8 s32:8 s32:8 3", af_create_sparse_array)
    ROW("8 8 4! zeros zeros zeros 0 3 1!", af_create_sparse_array_from_ptr)
    ROW("8x8 1", af_create_sparse_array_from_dense)
    ROW("sparse 2", af_sparse_convert_to)
    ROW(">? >? >? >? sparse", af_sparse_get_info)
    ROW("sparse", af_sparse_to_dense, af_sparse_get_values, af_sparse_get_row_idx,
        af_sparse_get_col_idx, af_sparse_get_storage, af_sparse_get_nnz, af_matmul, af_mul)
    ROW("sparse sparse", af_matmul, af_add)
}

void list_signals(Listing& table) {
    ROW("8x4x2 1", af_fft, af_fft2, af_fft3, af_fft_r2c, af_fft2_r2c, af_fft3_r2c)
    ROW("c32:8x4x2 1", af_ifft, af_ifft2, af_ifft3, af_fft_inplace, af_fft2_inplace, af_fft3_inplace,
        af_ifft_inplace, af_ifft2_inplace, af_ifft3_inplace, af_fft_c2r, af_fft2_c2r, af_fft3_c2r)
    ROW("32", af_set_fft_plan_cache_size)
    ROW("8x8 3", af_convolve1, af_fft_convolve1)
    ROW("8x8 3x3", af_convolve2, af_convolve3, af_fft_convolve2, af_fft_convolve3)
    ROW("3 3", af_convolve2_sep)
    ROW("8x8 3x3 2 1x1 2 1x1 2 1x1", af_convolve2_nn)
    ROW("8x8 8x8 3x3 8x8~ 2 1x1 2 1x1 2 1x1", af_convolve2_gradient_nn)
    ROW("", af_approx1, af_approx2)
    ROW("&8x8?", af_approx1_v2, af_approx2_v2)
    ROW("8x8 8x8 0 0 1", af_approx1_uniform)
    ROW("&8x8? 8x8 8x8 0 0 1", af_approx1_uniform_v2)
    ROW("8x8 8x8 0 0 1 8x8 1 0 1", af_approx2_uniform)
    ROW("&8x8? 8x8 8x8 0 0 1 8x8 1 0 1", af_approx2_uniform_v2)
    ROW("3", af_fir)
    ROW("3 2", af_iir)
    ROW("8x8 3", af_medfilt1, af_sobel_operator)
    ROW("8x8 3 3", af_medfilt, af_medfilt2, af_minfilt, af_maxfilt)
}

void list_images(Listing& table) {
    ROW("8x8x3", af_rgb2gray, af_rgb2hsv, af_hsv2rgb)
    ROW("8x8x3 601", af_rgb2ycbcr, af_ycbcr2rgb)
    ROW("8x8x3 2 1", af_color_space)
    ROW("", af_gray2rgb, af_gradient, af_sat, af_is_image_io_available)
    ROW("3 3 1 1", af_gaussian_kernel)
    ROW("8x8 0 0.1 0.3 3", af_canny)
    ROW("8x8 3x3", af_dilate, af_erode, af_dilate3, af_erode3, af_match_template)
    ROW("8x8 1 9", af_bilateral)
    ROW("8x8 1 9 2!", af_mean_shift)
    ROW("8x8 0.1 1 2!", af_anisotropic_diffusion)
    ROW("8x8 3x3 2! 1", af_iterative_deconv)
    ROW("8x8 3x3 1", af_inverse_deconv)
    ROW("8x8 4 4", af_resize)
    ROW("8x8 1", af_rotate, af_moments, af_moments_all)
    ROW("8x8 3x2 8 8", af_transform)
    ROW("&8x8? 8x8 3x2 8 8", af_transform_v2)
    ROW("3x3 8 8", af_transform_coordinates)
    ROW("8x8 0.5 0.5 8 8", af_translate, af_scale, af_skew)
    ROW("8x8 2 2 2 2 0 0 1", af_unwrap)
    ROW("4x16 8 8 2 2 2 2 0 0 1", af_wrap)
    ROW("&8x8? 4x16 8 8 2 2 2 2 0 0 1", af_wrap_v2)
    ROW("8x8 4 0 99", af_histogram)
    ROW("u8:8x8 u32:256", af_hist_equal)
    ROW("b8:8x8 4", af_regions)
    ROW("8x8 u32:2 u32:2 1 2 2! 1", af_confidence_cc)

    ROW(">features 16x16 20 9 1 0.5 3", af_fast)
    ROW(">features 16x16 9 1 1 0 0.04", af_harris)
    ROW(">features 16x16 3 32 10 0.5 3", af_susan)
    ROW(">features > 48x48 20 9 1.5 2", af_orb)
    ROW(">features > 24x24 2 0.04 10 1.6 0 0.004 0.5", af_sift, af_gloh)
    ROW("8x8 8x8 0 2", af_nearest_neighbour)
    ROW("u32:8x8 u32:8x8 0 2", af_hamming_matcher)
    ROW("8x8 1 2", af_dog)
    ROW("8 8 8 8 0 3 9!", af_homography)
    ROW(">features 4", af_create_features)
    ROW(">features features", af_retain_features)
    ROW("features?", af_release_features)
    ROW("features", af_get_features_num)
    ROW(">lent features", af_get_features_xpos, af_get_features_ypos, af_get_features_score,
        af_get_features_orientation, af_get_features_size)
}

void list_files_and_windows(Listing& table) {
    ROW("image-file", af_load_image, af_load_image_native)
    ROW("new-file u8:8x8", af_save_image, af_save_image_native)
    ROW(">picture 8x8 13", af_save_image_memory)
    ROW("picture", af_load_image_memory, af_delete_image_memory)
    ROW(">heap > u8:8x8 13", flashover_encode_image)
    ROW("image-bytes 12!", flashover_decode_image)
    ROW("text 8x8 new-file", af_save_array)
    ROW("array-file", af_read_array_index)
    ROW("array-file text", af_read_array_key, af_read_array_key_check)
    ROW("text?", af_print_array_gen, af_print_mem_info)
    ROW(">heap text?", af_array_to_string)

    ROW(">window 64 64 text?", af_create_window)
    ROW("window", af_destroy_window, af_set_visibility, af_is_window_closed, af_show)
    ROW("window 64 64", af_set_position, af_set_size)
    ROW("window 1 1", af_grid)
    ROW("window text?", af_set_title)
    ROW("window 8x3 cell", af_draw_image, af_draw_plot_nd, af_draw_plot3)
    ROW("window 8~ 8~ cell", af_draw_plot, af_draw_plot_2d)
    ROW("window 8~ 8~ 8~ cell", af_draw_plot_3d)
    ROW("window 8x3 1 cell", af_draw_scatter_nd, af_draw_scatter3)
    ROW("window 8~ 8~ 1 cell", af_draw_scatter, af_draw_scatter_2d)
    ROW("window 8~ 8~ 8~ 1 cell", af_draw_scatter_3d)
    ROW("window 8 0 1 cell", af_draw_hist)
    ROW("window 8~ 8~ 8x8~ cell", af_draw_surface)
    ROW("window 8x2~ 8x2~ cell", af_draw_vector_field_nd)
    ROW("window 8~ 8~ 8~ 8~ cell", af_draw_vector_field_2d)
    ROW("window 8~ 8~ 8~ 8~ 8~ 8~ cell", af_draw_vector_field_3d)
    ROW("window 8~ 8~ 8~? 0 cell", af_set_axes_limits_compute)
    ROW("window 0 1 0 1 0 cell", af_set_axes_limits_2d)
    ROW("window 0 1 0 1 0 1 0 cell", af_set_axes_limits_3d)
    ROW("window text? text? text? cell", af_set_axes_titles)
    ROW("window null? null? null? cell", af_set_axes_label_format)
}

/// A setter's valid call restores the default, because each function's is made last.
void list_devices(Listing& table) {
    ROW("", af_init, af_info, af_device_info, af_get_device_count, af_get_device, af_set_device,
        af_get_dbl_support, af_get_half_support, af_sync, af_get_active_backend,
        af_get_available_backends, af_get_backend_count, af_get_version, af_get_max_jit_len,
        af_set_manual_eval_flag, af_get_manual_eval_flag, flashover_prefer_backend,
        flashover_set_thread_count, flashover_get_thread_count, flashover_reset_peak_memory)
    ROW("1", af_set_backend)
    ROW("0~", af_set_enable_stacktrace)
    ROW("512", af_set_max_jit_len)
    ROW(">heap", af_info_string)
    ROW(">", flashover_get_statistics)
    ROW("cache-folder! 0~", af_set_kernel_cache_directory)
    ROW("> >?", af_get_kernel_cache_directory)
    ROW(">event", af_create_event)
    ROW("event?", af_delete_event)
    ROW("event", af_mark_event, af_enqueue_wait_event, af_block_event)

    ROW("", af_set_seed, af_get_seed)
    ROW("100", af_set_default_random_engine_type)
    ROW(">lent", af_get_default_random_engine)
    ROW(">engine 100", af_create_random_engine)
    ROW(">engine engine", af_retain_random_engine)
    ROW("engine", af_release_random_engine, af_random_engine_get_type, af_random_engine_get_seed)
    ROW("&engine 100", af_random_engine_set_type, af_random_engine_set_seed)
    ROW("2 8x8 0 engine", af_random_uniform, af_random_normal)

    ROW("", af_device_gc, af_get_mem_step_size, af_lock_array, af_unlock_array, af_lock_device_ptr,
        af_unlock_device_ptr, af_is_locked_array, af_unset_memory_manager,
        af_unset_memory_manager_pinned)
    ROW(">? >? >? >?", af_device_mem_info)
    ROW("256", af_set_mem_step_size)
    ROW(">heap 64", af_alloc_host)
    ROW(">pinned 64", af_alloc_pinned)
    ROW(">memory 64", af_alloc_device_v2)
    ROW(">old-memory 64", af_alloc_device)
    ROW("heap?!", af_free_host)
    ROW("pinned?", af_free_pinned)
    ROW("memory?", af_free_device_v2)
    ROW("old-memory?", af_free_device)
    ROW("memory! 2 4x4", af_device_array)
    ROW(">lent", af_get_device_ptr, af_get_raw_ptr)
    ROW(">manager", af_create_memory_manager)
    ROW("manager", af_release_memory_manager, af_set_memory_manager, af_set_memory_manager_pinned,
        af_memory_manager_get_memory_pressure_threshold, af_memory_manager_get_active_device_id,
        af_memory_manager_set_memory_pressure_threshold, af_memory_manager_get_max_memory_size)
    ROW("manager >lent", af_memory_manager_get_payload)
    ROW("manager >lent 64", af_memory_manager_native_alloc)
    ROW("manager null?", af_memory_manager_native_free)
    ROW("manager null?!", af_memory_manager_set_payload, af_memory_manager_set_initialize_fn,
        af_memory_manager_set_shutdown_fn, af_memory_manager_set_alloc_fn,
        af_memory_manager_set_unlock_fn, af_memory_manager_set_user_lock_fn,
        af_memory_manager_set_user_unlock_fn, af_memory_manager_set_signal_memory_cleanup_fn,
        af_memory_manager_set_print_info_fn, af_memory_manager_set_add_memory_management_fn,
        af_memory_manager_set_remove_memory_management_fn, af_memory_manager_set_allocated_fn,
        af_memory_manager_set_is_user_locked_fn, af_memory_manager_set_get_memory_pressure_fn,
        af_memory_manager_set_jit_tree_exceeds_memory_pressure_fn)

    ROW("", afcu_get_stream, afcu_get_native_id, afcu_set_native_id, afcu_cublasSetMathMode,
        afcl_get_context, afcl_get_queue, afcl_get_device_id, afcl_get_device_type,
        afcl_get_platform)
    ROW("cl-device", afcl_set_device_id)
    ROW("cl-device cl-context?", afcl_set_device_context, afcl_delete_device_context)
    ROW("cl-device cl-context null?", afcl_add_device_context)
    ROW(">lent", flashover_get_sycl_queue)
}
// clang-format on

}  // namespace

const std::vector<Function>& functions() {
    static const std::vector<Function> all = [] {
        Listing table;
        for (auto list : {list_arrays, list_arithmetic, list_matrices, list_signals, list_images,
                          list_files_and_windows, list_devices})
            list(table);
        return table.functions;
    }();
    return all;
}

}  // namespace c_api
