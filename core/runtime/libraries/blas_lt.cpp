// cublasLtMatmul and its descriptors, on the CPU.
#include "core/runtime/libraries/answers.h"
#include "core/runtime/libraries/blas.h"

#include <numbers>

namespace gg::runtime::libraries {
namespace {

/// Every descriptor is a set of numbered attributes. One that has not been set is 0.
using Attributes = std::map<int, std::int64_t>;
using Described = Descriptors<Attributes>;

enum LayoutAttribute { Type, Order, RowCount, ColumnCount, Leading, BatchCount, BatchStride };
enum MatmulAttribute {
    ComputeType,
    ScaleType,
    PointerMode,
    OperationOnA,
    OperationOnB,
    Epilogue = 7,
    Bias,
    BiasStride = 10,
    SmCountTarget = 15,
    FastAccumulation = 25,
    BiasType
};
enum EpilogueBit { Plain = 1, Relu = 2, AddsBias = 4, Gelu = 32 };

void requireOnly(const Attributes& attributes, std::initializer_list<int> covered, const char* enumeration) {
    for (const auto& [attribute, value] : attributes)
        if (value != 0 && std::ranges::count(covered, attribute) == 0)
            refuseOnSimulator(i18n("the attribute {} of {}", attribute, enumeration));
}

/// A matrix and its layout.
struct Laid {
    explicit Laid(Request& request) : first(request.next<char*>()), layout(Described::next(request)) {
        requireOnly(layout, {Type, Order, RowCount, ColumnCount, Leading, BatchCount, BatchStride},
                    "cublasLtMatrixLayoutAttribute_t");
        if (layout[Order] > 1) refuseOnSimulator(translated("matrices that are kept in tiles"));
        const std::int64_t least = layout[layout[Order] == 0 ? RowCount : ColumnCount];
        requireValue(layout[Leading] >= least, "{} is {}, and must be at least {}", "ld", layout[Leading], least);
    }

    Matrix member(std::int64_t number, std::int64_t operation = 0) {
        const NumberType type = numberTypeOf(static_cast<int>(layout[Type]));
        Matrix matrix{first + number * layout[BatchStride] * type.bytes(),
                      type,
                      layout[RowCount],
                      layout[ColumnCount],
                      1,
                      layout[Leading]};
        if (layout[Order] == 1) std::swap(matrix.rowStep, matrix.columnStep);
        return operatedOn(matrix, static_cast<int>(operation));
    }

    char* first;
    Attributes layout;
};

numerics::Finish epilogueOf(Attributes& matmul, CpuWork& work, const Matrix& result, std::int64_t member) {
    const std::int64_t epilogue = matmul[Epilogue];
    if ((epilogue & ~(Plain | Relu | AddsBias | Gelu)) != 0) refuseOnSimulator(i18n("the epilogue {}", epilogue));
    std::optional<Matrix> bias;
    if ((epilogue & AddsBias) != 0) {
        const NumberType usual =
            isReal(result.type.element) ? result.type : numberTypeOf(static_cast<int>(matmul[ScaleType]));
        const auto named = static_cast<int>(matmul[BiasType]);
        const NumberType type = named < 0 ? usual : numberTypeOf(named);
        bias = work.read(
            {std::bit_cast<char*>(matmul[Bias]) + member * matmul[BiasStride] * type.bytes(), type, result.rows},
            translated("the bias"));
    }
    return [=](Scalar value, std::int64_t row) -> Scalar {
        if (bias) value += bias->at(row);
        const double x = value.real();
        if ((epilogue & Relu) != 0) return std::max(x, 0.0);
        if ((epilogue & Gelu) == 0) return value;
        return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    };
}

void matmul(Request& request) {
    constexpr std::size_t placeOfStream = 15;
    CpuWork work(request, request.arguments.at<cudaStream_t>(placeOfStream));
    request.next<void*>(); // Its handle holds nothing that the CPU needs, and may also be one of cuBLAS's.
    Attributes how = Described::next(request);
    requireOnly(how,
                {ComputeType, ScaleType, PointerMode, OperationOnA, OperationOnB, Epilogue, Bias, BiasStride,
                 SmCountTarget, FastAccumulation, BiasType},
                "cublasLtMatmulDescAttributes_t");
    if (how[PointerMode] > 1) refuseOnSimulator(translated("a vector in place of alpha"));
    const auto nextFactor = [&](const char* role) {
        return work.factor(request.next<void*>(), numberTypeOf(static_cast<int>(how[ScaleType])), how[PointerMode] == 1,
                           role);
    };
    const Factor alpha = nextFactor("alpha");
    Laid a(request);
    Laid b(request);
    const Factor beta = nextFactor("beta");
    Laid c(request);
    Laid d(request);

    const Matrix left = a.member(0, how[OperationOnA]);
    const Matrix right = b.member(0, how[OperationOnB]);
    const Matrix added = c.member(0);
    const Matrix sum = d.member(0);
    requireValue(left.columns == right.rows && left.rows == sum.rows && right.columns == sum.columns &&
                     added.rows == sum.rows && added.columns == sum.columns,
                 "A is {}, B is {}, C is {} and D is {}, which do not fit together",
                 sizeText({left.rows, left.columns}), sizeText({right.rows, right.columns}),
                 sizeText({added.rows, added.columns}), sizeText({sum.rows, sum.columns}));
    requireFittingTypes(computedIn(static_cast<int>(how[ComputeType])), left.type, right.type, sum.type);

    std::vector<std::tuple<Matrix, Matrix, Matrix, Matrix, numerics::Finish>> members;
    for (std::int64_t k = 0; k < d.layout[BatchCount]; ++k)
        members.emplace_back(work.read(a.member(k, how[OperationOnA]), "A"),
                             work.read(b.member(k, how[OperationOnB]), "B"),
                             beta.onDevice || beta.isKnownToCount() ? work.read(c.member(k), "C") : added,
                             work.write(d.member(k), "D"), epilogueOf(how, work, sum, k));
    work.queue(sizeText({sum.rows, sum.columns, left.columns}), [=] {
        for (const auto& [first, second, third, result, finish] : members)
            numerics::multiplyAdd({alpha(), first}, second, {beta(), third}, result, finish);
    });
}

/// The CPU has one way to multiply, which needs no workspace. Such a result has only zeros.
void offerAlgorithm(const Arguments& arguments) {
    constexpr std::size_t resultBytes = 96;
    requireValue(arguments.at<int>(7) > 0, "{} is {}, and must be at least {}", "requestedAlgoCount",
                 arguments.at<int>(7), 1);
    std::memset(&result(arguments.at<char*>(8)), 0, resultBytes);
    result(arguments.at<int*>(9)) = 1;
}

void setOrGetAttribute(Request& request, bool sets) {
    Attributes& attributes = Described::next(request);
    std::int64_t& value = attributes[request.next<int>()];
    char* given = &result(request.next<char*>());
    const std::size_t bytes = std::min(request.next<std::size_t>(), sizeof value);
    if (sets) {
        std::memcpy(&(value = 0), given, bytes);
        return;
    }
    std::memcpy(given, &value, bytes);
    if (auto* written = request.next<std::size_t*>()) *written = bytes;
}

} // namespace

bool answerBlasLt(Request& request) {
    const std::string& stem = request.stem;
    const Arguments& arguments = request.arguments;
    const bool isOfDescriptor = hasAnyOf(stem, {"LtMatrixLayout", "LtMatmulDesc", "LtMatmulPreference"});
    if (stem == "LtMatmul")
        matmul(request);
    else if (stem == "LtMatmulAlgoGetHeuristic")
        offerAlgorithm(arguments);
    else if (stem == "LtMatrixLayoutCreate")
        Described::add(request, arguments.at<void**>(0),
                       {{Type, arguments.at<int>(1)},
                        {RowCount, arguments.at<std::int64_t>(2)},
                        {ColumnCount, arguments.at<std::int64_t>(3)},
                        {Leading, arguments.at<std::int64_t>(4)},
                        {BatchCount, 1}});
    else if (stem == "LtMatmulDescCreate")
        Described::add(request, arguments.at<void**>(0),
                       {{ComputeType, arguments.at<int>(1)},
                        {ScaleType, arguments.at<int>(2)},
                        {Epilogue, Plain},
                        {BiasType, -1}});
    else if (stem == "LtMatmulPreferenceCreate")
        Described::add(request, arguments.at<void**>(0), {});
    else if (isOfDescriptor && stem.ends_with("Attribute"))
        setOrGetAttribute(request, stem.ends_with("SetAttribute"));
    else if (isOfDescriptor && stem.ends_with("Destroy"))
        Described::remove(request);
    else
        return false;
    return true;
}

} // namespace gg::runtime::libraries
