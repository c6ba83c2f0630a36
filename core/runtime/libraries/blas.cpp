// cuBLAS's common routines on the CPU. Each is written once, for all types and for all forms of the call.
#include "core/runtime/libraries/blas.h"

#include "core/base/text.h"
#include "core/runtime/libraries/answers.h"

namespace gg::runtime::libraries {
namespace {

enum class Batch { None, OfPointers, Strided };

/// What a routine's name says.
struct Variant {
    std::optional<NumberType> type; ///< Empty if the arguments say it
    bool hasRealFactor = false;     ///< As cublasCsscal has
    bool namesTypes = false;        ///< Whether a type follows each pointer
    Batch batch = Batch::None;
};

/// An argument that is one matrix, or one for each member of a batch.
struct Matrices {
    Matrix first; ///< For a batch of pointers, it points to those.
    std::int64_t stride = 0;
};

/// Reads the arguments in the groups that all routines share.
class Blas {
public:
    Blas(Request& call, const Variant& variant)
        : request(call), form(variant), handle(call.nextHandle()), work(call, handle.stream) {}

    std::int64_t size(const char* role) { return request.nextAtLeast(0, role); }
    /// Level 1 takes a negative length for an empty vector.
    std::int64_t length() { return std::max<std::int64_t>(request.nextInteger(), 0); }

    int operation() {
        if (!request.isLegacy) return request.next<int>();
        return static_cast<int>(std::string_view("NTC").find(static_cast<char>(std::toupper(request.next<char>()))));
    }

    NumberType nextType() { return form.namesTypes ? numberTypeOf(request.next<int>()) : form.type.value(); }

    Factor factor(const char* role, NumberType type) {
        if (!request.isLegacy) return work.factor(request.next<void*>(), type, handle.hasScalarsOnDevice(), role);
        if (type.isComplex) refuseOnSimulator(translated("complex factors in cuBLAS's first API"));
        return {type.element == Element::F32 ? request.nextReal<float>() : request.nextReal<double>()};
    }
    Factor factor(const char* role) {
        if (!form.namesTypes) return factor(role, form.hasRealFactor ? form.type->real() : form.type.value());
        void* place = request.next<void*>();
        return work.factor(place, nextType(), handle.hasScalarsOnDevice(), role);
    }

    /// With a negative increment, a vector runs from its end.
    Matrix vector(std::int64_t count) {
        Matrix vector{request.next<char*>(), nextType(), count, 1, request.nextInteger()};
        if (vector.rowStep < 0 && count > 0 && form.batch != Batch::OfPointers)
            vector.first = vector.placeOf(1 - count);
        return vector;
    }
    /// The routines of one vector take it for empty unless its increment is positive.
    Matrix loneVector(std::int64_t count) {
        Matrix lone = vector(count);
        if (lone.rowStep <= 0) lone.rows = 0;
        return lone;
    }
    Matrices vectors(std::int64_t count, const char* increment) {
        const Matrix first = vector(count);
        requireValue(first.rowStep != 0, "{} is 0", increment);
        if (first.rowStep < 0 && form.batch == Batch::OfPointers)
            refuseOnSimulator(translated("negative increments in a batch of pointers"));
        return {first, nextStride()};
    }
    /// The sizes are those after the operation.
    Matrices matrices(std::int64_t rows, std::int64_t columns, int operation, const char* leading) {
        if (operation != 0) std::swap(rows, columns);
        Matrix stored{request.next<char*>(), nextType(), rows, columns};
        stored.columnStep = request.nextAtLeast(std::max<std::int64_t>(rows, 1), leading);
        return {operatedOn(stored, operation), nextStride()};
    }

    /// Queues a routine whose result is one number.
    void give(NumberType type, const std::function<void(const Matrix&)>& compute) {
        if (request.isLegacy && type.isComplex) refuseOnSimulator(translated("complex results in cuBLAS's first API"));
        void* returned = isReal(type.element) ? static_cast<void*>(&request.answer.real) : &request.answer.word;
        void* place = request.isLegacy ? returned : request.next<void*>();
        const Matrix result = work.result(place, form.namesTypes ? nextType() : type, handle.hasScalarsOnDevice());
        queue([=] { compute(result); });
    }

    /// Reads the size of the batch, and queues c = alpha a b + beta c for each of its members.
    void multiply(const Factor& alpha, const Matrices& a, const Matrices& b, const Factor& beta, const Matrices& c,
                  const std::array<const char*, 3>& roles) {
        const std::int64_t count = form.batch == Batch::None ? 1 : size("batchCount");
        if (form.batch == Batch::OfPointers && request.isCapturing(handle.stream))
            refuseOnSimulator(translated("a batch of pointers within a graph"));
        const bool skipsProduct = !alpha.onDevice && !alpha.isKnownToCount();
        const auto read = [&](const Matrices& all, std::int64_t k, const char* role) {
            return skipsProduct ? all.first : work.read(member(all, k, role), role);
        };
        std::vector<std::array<Matrix, 3>> members;
        for (std::int64_t k = 0; k < count && c.first.rows > 0 && c.first.columns > 0; ++k)
            members.push_back({read(a, k, roles[0]), read(b, k, roles[1]),
                               work.write(member(c, k, roles[2]), roles[2], beta.isKnownToCount())});
        queue([=] {
            for (const auto& [left, right, sum] : members)
                numerics::multiplyAdd({alpha(), left}, right, {beta(), sum}, sum);
        });
    }

    void queue(std::function<void()> run) { work.queue(blasShapeOf(request).size, std::move(run)); }

    Request& request;
    const Variant form;
    const Handle& handle;
    CpuWork work;

private:
    std::int64_t nextStride() { return form.batch == Batch::Strided ? request.next<std::int64_t>() : 0; }

    Matrix member(const Matrices& all, std::int64_t number, const char* role) {
        Matrix one = all.first;
        if (form.batch != Batch::OfPointers) {
            one.first += number * all.stride * one.type.bytes();
            return one;
        }
        const Matrix pointer{one.first + number * sizeof(char*), {Element::U64}};
        std::memcpy(static_cast<void*>(&one.first),
                    work.read(pointer, i18n("the array of pointers for {}", role).c_str()).first, sizeof(char*));
        return one;
    }
};

void axpy(Blas& blas) {
    const std::int64_t n = blas.length();
    const Factor alpha = blas.factor("alpha");
    const Matrix x = blas.work.read(blas.vector(n), "x");
    const Matrix y = blas.work.write(blas.vector(n), "y", true);
    blas.queue([=] { numerics::add({alpha(), x}, {1, y}, y); });
}

void scal(Blas& blas) {
    const std::int64_t n = blas.length();
    const Factor alpha = blas.factor("alpha");
    const Matrix x = blas.work.write(blas.loneVector(n), "x", alpha.isKnownToCount());
    blas.queue([=] { numerics::scale(alpha(), x); });
}

void copyVector(Blas& blas) {
    const std::int64_t n = blas.length();
    const Matrix x = blas.work.read(blas.vector(n), "x");
    const Matrix y = blas.work.write(blas.vector(n), "y");
    blas.queue([=] { numerics::assign(x, y); });
}

void swapVectors(Blas& blas) {
    const std::int64_t n = blas.length();
    const Matrix x = blas.work.write(blas.vector(n), "x", true);
    const Matrix y = blas.work.write(blas.vector(n), "y", true);
    blas.queue([=] { numerics::exchange(x, y); });
}

void rot(Blas& blas) {
    const std::int64_t n = blas.length();
    const Matrix x = blas.work.write(blas.vector(n), "x", true);
    const Matrix y = blas.work.write(blas.vector(n), "y", true);
    const Factor cosine = blas.factor("c", x.type.real());
    const Factor sine = blas.factor("s");
    blas.queue([=] { numerics::mix(x, y, cosine(), sine(), -std::conj(sine()), cosine()); });
}

template <bool conjugates> void dot(Blas& blas) {
    const std::int64_t n = blas.length();
    const Matrix x = operatedOn(blas.work.read(blas.vector(n), "x"), conjugates ? 2 : 1);
    const Matrix y = blas.work.read(blas.vector(n), "y");
    blas.give(y.type, [=](const Matrix& result) { numerics::multiplyAdd({1, x}, y, {}, result); });
}

template <double (*measure)(const Matrix&)> void norm(Blas& blas) {
    const Matrix x = blas.work.read(blas.loneVector(blas.length()), "x");
    blas.give(x.type.real(), [=](const Matrix& result) { result.set(0, 0, x.rows > 0 ? measure(x) : 0); });
}

/// BLAS counts from 1.
template <std::int64_t (*find)(const Matrix&)> void position(Blas& blas) {
    const Matrix x = blas.work.read(blas.loneVector(blas.length()), "x");
    blas.give({blas.request.symbol.ends_with("_64") ? Element::I64 : Element::I32},
              [=](const Matrix& result) { result.set(0, 0, static_cast<double>(x.rows > 0 ? find(x) + 1 : 0)); });
}

void gemv(Blas& blas) {
    const int operation = blas.operation();
    std::int64_t rows = blas.size("m");
    std::int64_t columns = blas.size("n");
    if (operation != 0) std::swap(rows, columns);
    const Factor alpha = blas.factor("alpha");
    const Matrices a = blas.matrices(rows, columns, operation, "lda");
    const Matrices x = blas.vectors(columns, "incx");
    const Factor beta = blas.factor("beta");
    blas.multiply(alpha, a, x, beta, blas.vectors(columns > 0 ? rows : 0, "incy"), {"A", "x", "y"});
}

template <bool conjugates> void ger(Blas& blas) {
    const std::int64_t m = blas.size("m");
    const std::int64_t n = blas.size("n");
    const Factor alpha = blas.factor("alpha");
    const Matrix x = blas.work.read(blas.vectors(m, "incx").first, "x");
    const Matrix y = operatedOn(blas.work.read(blas.vectors(n, "incy").first, "y"), conjugates ? 2 : 1);
    const Matrix a = blas.work.write(blas.matrices(m, n, 0, "lda").first, "A", true);
    blas.queue([=] { numerics::multiplyAdd({alpha(), x}, y, {1, a}, a); });
}

void gemm(Blas& blas) {
    constexpr std::size_t placeOfTypeOfA = 8;
    constexpr std::array<std::size_t, 3> placesOfComputeType{17, 18, 21};
    const Arguments& arguments = blas.request.arguments;
    const NumberType scale =
        blas.form.type
            ? *blas.form.type
            : NumberType{computedIn(arguments.at<int>(placesOfComputeType[static_cast<int>(blas.form.batch)])),
                         numberTypeOf(arguments.at<int>(placeOfTypeOfA)).isComplex};
    const int operationOnA = blas.operation();
    const int operationOnB = blas.operation();
    const std::int64_t m = blas.size("m");
    const std::int64_t n = blas.size("n");
    const std::int64_t k = blas.size("k");
    const Factor alpha = blas.factor("alpha", scale);
    const Matrices a = blas.matrices(m, k, operationOnA, "lda");
    const Matrices b = blas.matrices(k, n, operationOnB, "ldb");
    const Factor beta = blas.factor("beta", scale);
    const Matrices c = blas.matrices(m, n, 0, "ldc");
    requireFittingTypes(scale.element, a.first.type, b.first.type, c.first.type);
    blas.multiply(alpha, a, b, beta, c, {"A", "B", "C"});
}

void geam(Blas& blas) {
    const int operationOnA = blas.operation();
    const int operationOnB = blas.operation();
    const std::int64_t m = blas.size("m");
    const std::int64_t n = blas.size("n");
    const auto term = [&](const char* factorsRole, int operation, const char* leading, const char* role) {
        const Factor factor = blas.factor(factorsRole);
        const Matrix matrix = blas.matrices(m, n, operation, leading).first;
        return std::pair(factor, factor.onDevice || factor.isKnownToCount() ? blas.work.read(matrix, role) : matrix);
    };
    const auto a = term("alpha", operationOnA, "lda", "A");
    const auto b = term("beta", operationOnB, "ldb", "B");
    const Matrix c = blas.work.write(blas.matrices(m, n, 0, "ldc").first, "C");
    blas.queue([=] { numerics::add({a.first(), a.second}, {b.first(), b.second}, c); });
}

struct Routine {
    std::string_view name;
    void (*answer)(Blas&);
    std::size_t firstSize = 1, sizes = 1; ///< Where its sizes stand among its arguments
    bool givesNumber = false;
    std::size_t arguments = 0; ///< Of its plain form, if it has batches
};

constexpr std::array routines{Routine{"axpy", axpy},
                              Routine{"scal", scal},
                              Routine{"copy", copyVector},
                              Routine{"swap", swapVectors},
                              Routine{"rot", rot},
                              Routine{"dot", dot<false>, 1, 1, true},
                              Routine{"dotu", dot<false>, 1, 1, true},
                              Routine{"dotc", dot<true>, 1, 1, true},
                              Routine{"nrm2", norm<numerics::lengthOf>, 1, 1, true},
                              Routine{"asum", norm<numerics::sumOfSizes>, 1, 1, true},
                              Routine{"amax", position<numerics::indexOfLargest>, 1, 1, true},
                              Routine{"amin", position<numerics::indexOfSmallest>, 1, 1, true},
                              Routine{"gemv", gemv, 2, 2, false, 12},
                              Routine{"ger", ger<false>, 1, 2},
                              Routine{"geru", ger<false>, 1, 2},
                              Routine{"gerc", ger<true>, 1, 2},
                              Routine{"gemm", gemm, 3, 3, false, 14},
                              Routine{"gemm3m", gemm, 3, 3, false, 14},
                              Routine{"geam", geam, 3, 2}};

/// Takes a name such as SgemmStridedBatched apart. The routine is null if it is not covered.
std::pair<const Routine*, Variant> routineNamed(std::string_view stem) {
    using enum Element;
    const auto takeEnding = [&](std::string_view ending) {
        const bool isThere = stem.ends_with(ending);
        if (isThere) stem.remove_suffix(ending.size());
        return isThere;
    };
    Variant form{.namesTypes = takeEnding("Ex")};
    form.batch = takeEnding("StridedBatched") ? Batch::Strided
                 : takeEnding("Batched")      ? Batch::OfPointers
                                              : Batch::None;
    const auto find = [](std::string_view name) -> const Routine* {
        const auto* found = std::ranges::find(routines, name, &Routine::name);
        return found == routines.end() ? nullptr : found;
    };
    if (form.namesTypes)
        for (const std::string_view name : {"Gemm", "Axpy", "Scal", "Dot", "Dotc", "Nrm2"})
            if (stem == name) return {find(lowerCase(name)), form};

    static constexpr std::array<std::pair<std::string_view, NumberType>, 13> starts{{{"H", {F16}},
                                                                                     {"S", {F32}},
                                                                                     {"D", {F64}},
                                                                                     {"C", {F32, true}},
                                                                                     {"Z", {F64, true}},
                                                                                     {"Is", {F32}},
                                                                                     {"Id", {F64}},
                                                                                     {"Ic", {F32, true}},
                                                                                     {"Iz", {F64, true}},
                                                                                     {"Sc", {F32, true}},
                                                                                     {"Dz", {F64, true}},
                                                                                     {"Cs", {F32, true}},
                                                                                     {"Zd", {F64, true}}}};
    for (const auto& [start, type] : starts)
        if (const Routine* routine = stem.starts_with(start) ? find(stem.substr(start.size())) : nullptr) {
            form.type = type;
            form.hasRealFactor = start == "Cs" || start == "Zd";
            return {routine, form};
        }
    return {};
}

} // namespace

Element computedIn(int computeType) {
    constexpr int firstOfItsOwn = 64; // Before CUDA 11, a cudaDataType stood here.
    if (computeType < firstOfItsOwn) return numberTypeOf(computeType).element;
    switch (computeType) {
    case 64:
    case 65: return Element::F16;
    case 70:
    case 71:
    case 79: return Element::F64;
    case 72:
    case 73: return Element::I32;
    default: return Element::F32;
    }
}

void requireFittingTypes(Element computed, NumberType a, NumberType b, NumberType c) {
    using enum Element;
    const bool isUniform = a == c && c.element == computed;
    const bool fits = computed == F32
                          ? a.element != F64 && a.element != I32 && (a == c || c == NumberType{F32, a.isComplex})
                      : computed == I32 ? a.element == I8 && !isReal(c.element)
                                        : isUniform;
    if (a != b || !fits)
        throw Failure{cudaErrorNotSupported,
                      i18n("cuBLAS does not multiply {} by {} into {} while it computes in {}", nameOf(a.element),
                           nameOf(b.element), nameOf(c.element), nameOf(computed)),
                      translated("Give A and B one type, and choose a compute type that is at least as wide.")};
}

BlasShape blasShapeOf(const Request& request) {
    const auto [routine, form] = routineNamed(request.stem);
    if (request.library.prefix != "cublas" || !routine) return {};
    std::vector<std::int64_t> sizes;
    for (std::size_t k = 0; k < routine->sizes; ++k)
        sizes.push_back(request.integerAt(routine->firstSize + k - (request.isLegacy ? 1 : 0)));
    if (form.batch == Batch::None) return {sizeText(sizes), routine->givesNumber};
    // Each of the three operands may have a type and a stride, and the batch's size comes after them.
    const std::size_t place = routine->arguments + (form.namesTypes ? 3 : 0) + (form.batch == Batch::Strided ? 3 : 0);
    return {i18n("{} of {}", request.integerAt(place), sizeText(sizes)), false};
}

bool answerBlas(Request& request) {
    const auto [routine, form] = routineNamed(request.stem);
    if (!routine) return false;
    Blas blas(request, form);
    routine->answer(blas);
    return true;
}

} // namespace gg::runtime::libraries
