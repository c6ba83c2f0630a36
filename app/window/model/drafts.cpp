#include "app/window/model/drafts.h"

#include "app/figures/text.h"
#include "core/base/error.h"
#include "core/base/json.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace gg {
namespace {

QDir draftFolder() {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/drafts");
    folder.mkpath(".");
    return folder;
}

} // namespace

Drafts::Drafts()
    : path_(draftFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".draft").toStdString()),
      lock_(qt(path_.string()) + ".lock") {
    lock_.tryLock();
}

// MessagePack, unlike JSON, takes text in any encoding.
void Drafts::keep(const LaunchSpec& spec, const std::string& savedText) const {
    std::string bytes;
    Json::to_msgpack(
        {{"spec", spec}, {"folder", spec.source.folder.string()}, {"includes", spec.includes}, {"saved", savedText}},
        bytes);
    writeFile(path_, bytes);
}

void Drafts::discard() const { QFile::remove(qt(path_.string())); }

std::optional<Drafts::Draft> Drafts::adoptOrphan(const Source& source) const {
    for (const QFileInfo& file : draftFolder().entryInfoList({"*.draft"}, QDir::Files, QDir::Time)) {
        QLockFile owner(file.filePath() + ".lock");
        owner.setStaleLockTime(0); // A lock then counts as stale only once its owner has died.
        if (!owner.tryLock()) continue;
        try {
            const Json json = Json::from_msgpack(readFile(file.filePath().toStdString()));
            Draft draft{json.at("spec").get<LaunchSpec>(), json.at("saved")};
            draft.spec.source.folder = json.at("folder").get<std::string>();
            if (!source.name.empty() && (source.folder / source.name).lexically_normal() !=
                                            (draft.spec.source.folder / draft.spec.source.name).lexically_normal())
                continue;
            json.at("includes").get_to(draft.spec.includes);
            std::filesystem::rename(file.filePath().toStdString(), path_);
            return draft;
        } catch (const std::exception&) {
            continue; // A draft that cannot be read stays where it is.
        }
    }
    return std::nullopt;
}

} // namespace gg
