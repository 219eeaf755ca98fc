import { apiEngine } from "../../src/memory/proposers/engines/lazy";
import { modelProposer } from "../../src/memory/proposers/model-proposer";
import { storeService } from "../../src/memory/service/service";
import { fileStore } from "../../src/memory/stores/file-store";
import { memoryContract } from "../support/memory-contract";

memoryContract((api) => storeService(fileStore, modelProposer(apiEngine({ apiKey: "scripted", baseURL: api.url }))));
