#include "app/window/model/document.h"

#include "app/window/model/sentence.h"
#include "app/window/model/typed_arguments.h"
#include "core/base/error.h"
#include "core/source/guess.h"
#include "core/source/own_launch.h"

namespace gg {

void Document::takeSpec(LaunchSpec spec, Keeps keeps) {
    spec_ = std::move(spec);
    isFitted_ = false;
    switch (keeps) {
    case Keeps::Nothing: results_ = {}; break;
    case Keeps::Program: results_ = {.program = results_.program, .programSteps = results_.programSteps}; break;
    case Keeps::RunsOfKernel:
        results_.estimate = nullptr;
        results_.program = nullptr;
        results_.programSteps.clear();
        break;
    }
    emit replaced(keeps);
}

bool Document::replace(LaunchSpec spec, Keeps keeps) {
    const bool isOtherSource = spec.source != spec_.source;
    if (spec.annotations != spec_.annotations && !dropNotes()) return false;
    if (isOtherSource && !mayDropEdits()) return false;
    const bool isSameFile = spec.source.isOfSameFile(spec_.source);
    const bool isSameKernel = isSameFile && (spec.kernel.empty() || spec.kernel == spec_.kernel);
    if (keeps == Keeps::RunsOfKernel && !isSameKernel) keeps = Keeps::Nothing;

    // An earlier run may have a text that the user's file no longer has. That text then counts as an edit.
    const bool isUsersFile = !spec.source.folder.empty() && spec.lesson.id.empty();
    const bool goesBack = keeps != Keeps::Nothing && isSameFile && isUsersFile;
    if (isOtherSource && !goesBack) savedText_ = spec.source.text;
    if (isOtherSource || keeps != Keeps::RunsOfKernel) description_.reset();
    takeSpec(std::move(spec), keeps);
    if (isOtherSource) emit sourceReplaced();
    emit changed();
    return true;
}

void Document::chooseKernel(const std::string& name) {
    const auto templateOf = [](const std::string& kernel) { return kernel.substr(0, kernel.find('<')); };
    LaunchSpec spec = spec_;
    if (templateOf(name) != templateOf(spec.kernel) && spec.lesson.id.empty()) {
        std::erase_if(spec.variables, [](const Variable& variable) { return !variable.isMacro; });
        spec = {.source = spec.source,
                .includes = spec.includes,
                .defines = spec.defines,
                .variables = spec.variables,
                .annotations = spec.annotations};
    }
    spec.kernel = name;
    takeSpec(std::move(spec), Keeps::Program);
    emit edited();
    emit changed();
}

void Document::edit(const std::function<void(LaunchSpec&)>& change) {
    try {
        change(spec_);
    } catch (const Refusal& refusal) {
        emit editRefused(asSentence(refusal.what()));
        return;
    }
    emit edited();
    emit changed();
}

void Document::editSource(std::string text) {
    if (text == spec_.source.text) return;
    // Naming the kernel keeps it chosen when a second one is added.
    if (spec_.kernel.empty() && description_ && !description_->kernels.empty()) spec_.kernel = description_->kernels[0];
    followEdit(spec_.annotations.notes, spec_.source.text, text);
    spec_.source.text = std::move(text);
    isFitted_ = false;
    emit edited();
    emit changed();
}

void Document::annotate(Annotations annotations) {
    if (annotations == spec_.annotations) return;
    spec_.annotations = std::move(annotations);
    hasNewNotes_ = spec_.annotations != Annotations();
    if (results_.run) results_.run->trace.spec.annotations = spec_.annotations;
    emit annotated();
    emit changed();
}

bool Document::dropNotes() {
    if (hasNewNotes_ && !mayDropNotes()) return false;
    hasNewNotes_ = false;
    return true;
}

void Document::saveSource(const Path& path) {
    const bool isMarked = exists(path) && readFile(path).starts_with(byteOrderMark);
    writeFile(path, std::string(isMarked ? byteOrderMark : "") + spec_.source.text);
    const Path file = absolute(path);
    if (!spec_.source.folder.empty() && file.parent_path() != spec_.source.folder && spec_.lesson.id.empty())
        spec_.includes.push_back(spec_.source.folder);
    spec_.source.folder = file.parent_path();
    spec_.source.name = file.filename();
    noteSaved(spec_.source.text);
}

void Document::noteSaved(std::string text) {
    savedText_ = std::move(text);
    emit changed();
}

bool Document::dropEdits() {
    if (!dropNotes() || !mayDropEdits()) return false;
    if (hasEdits()) {
        spec_.source.text = savedText_;
        emit sourceReplaced();
        emit changed();
    }
    return true;
}

bool Document::hasMain() const {
    if (judgedText_ != spec_.source.text) {
        judgedText_ = spec_.source.text;
        hasMain_ = gg::hasMain(spec_.source);
    }
    return hasMain_;
}

void Document::fit(const KernelCache::Description& found) {
    spec_.kernel = found.kernel;
    fitLaunch(spec_, found.signature);
    recallTyped(spec_);
    isFitted_ = true;
    describe(found);
}

void Document::describe(const KernelCache::Description& found) {
    description_ = found;
    emit changed();
}

DocumentJob::DocumentJob(const Document& document) {
    connect(&document, &Document::replaced, this, [this](Document::Keeps keeps) {
        if (keeps != Document::Keeps::RunsOfKernel) cancel();
    });
}

} // namespace gg
