// cuSPARSE's products of a sparse matrix with a dense vector or matrix, on the CPU.
#include "core/runtime/libraries/answers.h"
#include "core/runtime/libraries/cpu_work.h"
#include "core/runtime/log.h"

namespace gg::runtime::libraries {
namespace {

/// Its entries are sorted along the major axis, which is that of the rows unless the format is CSC.
struct SparseMatrix {
    bool isCompressed = true, isByColumns = false;
    std::int64_t majors = 0, minors = 0, base = 0;
    Matrix major, minor, values; ///< The first holds offsets if it is compressed, and otherwise indices.
};

NumberType indexTypeOf(int type) {
    requireValue(type >= 1 && type <= 3, "{} is not a cusparseIndexType_t", type);
    return {std::array{Element::U16, Element::I32, Element::I64}[type - 1]};
}

std::int64_t nextSize(Request& request, const char* role) {
    const auto size = request.next<std::int64_t>();
    requireValue(size >= 0, "{} is {}, and must be at least {}", role, size, 0);
    return size;
}

void createSparse(Request& request) {
    void** handle = request.next<void**>();
    SparseMatrix matrix{!request.stem.ends_with("Coo"), request.stem.ends_with("Csc"), nextSize(request, "rows"),
                        nextSize(request, "cols")};
    if (matrix.isByColumns) std::swap(matrix.majors, matrix.minors);
    const std::int64_t count = nextSize(request, "nnz");
    for (Matrix* array : {&matrix.major, &matrix.minor, &matrix.values}) *array = {request.next<char*>(), {}, count};
    if (matrix.isCompressed) matrix.major.rows = matrix.majors + 1;
    matrix.major.type = indexTypeOf(request.next<int>());
    matrix.minor.type = matrix.isCompressed ? indexTypeOf(request.next<int>()) : matrix.major.type;
    matrix.base = request.next<int>();
    matrix.values.type = numberTypeOf(request.next<int>());
    Descriptors<SparseMatrix>::add(request, handle, matrix);
}

void createDense(Request& request, bool isVector) {
    constexpr int byRows = 2;
    void** handle = request.next<void**>();
    Matrix matrix{.rows = nextSize(request, isVector ? "size" : "rows")};
    if (!isVector) {
        matrix.columns = nextSize(request, "cols");
        matrix.columnStep = nextSize(request, "ld");
    }
    matrix.first = request.next<char*>();
    matrix.type = numberTypeOf(request.next<int>());
    if (!isVector) {
        const bool isByRows = request.next<int>() == byRows;
        const std::int64_t least = isByRows ? matrix.columns : matrix.rows;
        requireValue(matrix.columnStep >= least, "{} is {}, and must be at least {}", "ld", matrix.columnStep, least);
        if (isByRows) std::swap(matrix.rowStep, matrix.columnStep);
    }
    Descriptors<Matrix>::add(request, handle, matrix);
}

/// Empty if an offset or an index lies outside the matrix.
std::optional<std::vector<numerics::SparseEntry>> entriesOf(const SparseMatrix& matrix, int operation) {
    const auto indexIn = [&](const Matrix& array, std::int64_t k) {
        return std::llround(array.at(k).real()) - matrix.base;
    };
    std::vector<numerics::SparseEntry> entries;
    for (std::int64_t k = 0, major = 0; k < matrix.values.rows; ++k) {
        while (matrix.isCompressed && major < matrix.majors && indexIn(matrix.major, major + 1) <= k) ++major;
        if (!matrix.isCompressed) major = indexIn(matrix.major, k);
        const std::int64_t minor = indexIn(matrix.minor, k);
        if (major < 0 || major >= matrix.majors || minor < 0 || minor >= matrix.minors) return std::nullopt;
        auto& entry = entries.emplace_back(numerics::SparseEntry{major, minor, matrix.values.at(k)});
        if (matrix.isByColumns != (operation != 0)) std::swap(entry.row, entry.column);
        if (operation == 2) entry.value = std::conj(entry.value);
    }
    return entries;
}

void multiplySparse(Request& request, bool isByVector) {
    const Handle& handle = request.nextHandle();
    CpuWork work(request, handle.stream);
    const NumberType scale = numberTypeOf(request.arguments.at<int>(isByVector ? 7 : 8));
    const int operationOnA = request.next<int>();
    const int operationOnB = isByVector ? 0 : request.next<int>();
    const Factor alpha = work.factor(request.next<void*>(), scale, handle.hasScalarsOnDevice(), "alpha");
    SparseMatrix a = Descriptors<SparseMatrix>::next(request);
    const Matrix b = work.read(operatedOn(Descriptors<Matrix>::next(request), operationOnB), isByVector ? "x" : "B");
    const Factor beta = work.factor(request.next<void*>(), scale, handle.hasScalarsOnDevice(), "beta");
    const Matrix c = work.write(Descriptors<Matrix>::next(request), isByVector ? "y" : "C", beta.isKnownToCount());

    const Matrix byMajors{.rows = a.majors, .columns = a.minors};
    const Matrix shape = operatedOn(a.isByColumns ? byMajors.transposed() : byMajors, operationOnA);
    requireValue(shape.columns == b.rows && shape.rows == c.rows && b.columns == c.columns,
                 "a matrix of {} times one of {} does not give one of {}", sizeText({shape.rows, shape.columns}),
                 sizeText({b.rows, b.columns}), sizeText({c.rows, c.columns}));
    a.major = work.read(a.major, translated("the first array of A"));
    a.minor = work.read(a.minor, translated("the second array of A"));
    a.values = work.read(a.values, translated("the values of A"));
    const auto isMalformed = std::make_shared<bool>(false);
    work.queue("", [=] {
        const auto entries = entriesOf(a, operationOnA);
        *isMalformed = !entries;
        if (entries)
            numerics::multiplyAdd(alpha(), *entries, b, {beta(), c});
        else if (isMalformed.use_count() == 1)
            giveUp(translated("a graph multiplies by a sparse matrix whose indices lie outside it"));
    });
    if (*isMalformed)
        throw Failure{cudaErrorIllegalAddress, translated("an offset or an index of A lies outside the matrix"),
                      translated("Check the sparse matrix's arrays, and whether they count from 0 or from 1.")};
}

} // namespace

bool answerSparse(Request& request) {
    const std::string& stem = request.stem;
    const auto creates = [&](const char* kind) {
        return stem == std::string("Create") + kind || stem == std::string("CreateConst") + kind;
    };
    if (creates("Csr") || creates("Csc") || creates("Coo")) {
        createSparse(request);
    } else if (creates("DnVec") || creates("DnMat")) {
        createDense(request, creates("DnVec"));
    } else if (stem == "DestroySpMat") {
        Descriptors<SparseMatrix>::remove(request);
    } else if (stem == "DestroyDnVec" || stem == "DestroyDnMat") {
        Descriptors<Matrix>::remove(request);
    } else if (stem == "DnVecSetValues" || stem == "DnMatSetValues") {
        Descriptors<Matrix>::next(request).first = request.arguments.at<char*>(1);
    } else if (stem == "SpMV" || stem == "SpMM") {
        multiplySparse(request, stem == "SpMV");
    } else if (stem == "SpMV_bufferSize" || stem == "SpMM_bufferSize") {
        result(request.arguments.at<std::size_t*>(stem.starts_with("SpMV") ? 9 : 10)) = 0;
    } else if (stem == "CreateMatDescr") {
        // Programs still set up this older descriptor, which none of the calls above reads.
        result(request.next<void**>()) = request.runtime.newHandle<void*>();
    } else {
        return stem.starts_with("SetMat") || stem == "DestroyMatDescr" || stem == "SpMV_preprocess" ||
               stem == "SpMM_preprocess";
    }
    return true;
}

} // namespace gg::runtime::libraries
